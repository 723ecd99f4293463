// The board as a scene for a virtual tabletop.
import { h } from "../../lib/dom.js";
import { downloadButton } from "../../lib/handing.js";

/** @param {Table} table */
export function tabletopMap({ view, invite }) {
  const path = `/v1/tables/${view.id}/map.dd2vtt`;
  return h(
    "div.row.tabletop-map",
    downloadButton("Download the map for a tabletop", null, path, { centred: true, invite }),
    h("span.hint", "A Universal VTT file with the walls and doors, and no pieces."),
  );
}
