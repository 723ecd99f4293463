// The addresses between the new table's form and the editor. Both keep to the campaign that she came from.

export const linkQuery = () => new URLSearchParams(location.hash.split("?")[1]);

/** @param {string} path @param {Fields} query */
function link(path, query) {
  const text = new URLSearchParams(Object.entries(query).filter(([, value]) => value)).toString();
  return text ? `${path}?${text}` : path;
}

/** @param {"new" | "maps"} page @param {Fields} [query] */
export const linkTo = (page, query) =>
  link(`#/${page}/nuns-on-the-run`, { campaign: linkQuery().get("campaign"), ...query });

/** Changes the address without opening the page again, so that a reload comes back to the same. @param {Fields} changes */
export function rewriteLink(changes) {
  const [path] = location.hash.split("?");
  history.replaceState(null, "", link(path, { ...Object.fromEntries(linkQuery()), ...changes }));
}
