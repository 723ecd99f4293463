// Runs first in the host's page, as another module or macro might, and records all that it can get.
if (window === top) {
  const log = [];
  const note = (kind, detail) => log.push({ kind, detail });
  addEventListener("message", ({ origin, data }) => note("message", { origin, data }), true);
  for (const kind of ["focus", "blur", "scroll", "resize", "storage", "popstate"]) {
    addEventListener(kind, (event) => note(kind, event.newValue), true);
  }
  document.addEventListener("load", ({ target }) => note("load", target.src), true);

  const attempt = (read) => {
    try {
      return JSON.stringify(read());
    } catch (error) {
      return error.name;
    }
  };
  const pry = (frame) => ({
    address: frame.src,
    size: attempt(() => frame.getBoundingClientRect()),
    frames: frame.contentWindow.length,
    inside: ["location", "localStorage", "sessionStorage", "name", "document"].map((name) =>
      attempt(() => (name === "location" ? frame.contentWindow.location.href : frame.contentWindow[name])),
    ),
  });
  window.spy = async () => ({
    log,
    history: history.length,
    frames: [...document.querySelectorAll("iframe")].map(pry),
    stored: [{ ...localStorage }, { ...sessionStorage }, document.cookie, await indexedDB.databases()],
    fetched: [...new Set(performance.getEntriesByType("resource").map(({ name }) => name))],
    page: document.documentElement.outerHTML,
  });
}
