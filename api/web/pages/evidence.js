// #/evidence : what this browser has saved. It needs no server's consent, so it outlasts a lost table.
import { evidenceButton, firstFinding } from "../evidence/panel.js";
import { Folder, savedTables } from "../evidence/storage.js";
import { h } from "../lib/dom.js";
import { session } from "../lib/session.js";
import { counted, when } from "../lib/words.js";

/** @param {Folder["notes"]} notes */
function entry(notes) {
  const finding = firstFinding(notes);
  return h(
    "section.callout.spread.evidence",
    { key: notes.table, "aria-label": notes.name, class: { alarming: Boolean(finding) } },
    h(
      "div.grow",
      h("a", { href: `#/table/${notes.table}` }, notes.name),
      h("p.hint", counted(notes.count, "public event"), " · ", when(new Date(notes.touched).toISOString())),
      finding && h("p", finding),
    ),
    evidenceButton(notes.name, () => Folder.open(notes.table)),
  );
}

/** @param {Page} page */
export async function open({ title }) {
  const saved = await savedTables().catch(() => null);
  const mine = saved
    ?.filter(({ players }) => players.includes(null) || players.includes(session.player?.id ?? null))
    .sort((one, other) => other.touched - one.touched);
  title("Your evidence");
  return () =>
    h(
      "div.narrow.stack",
      h("h1", "Your evidence"),
      h(
        "p",
        "This browser saves what happens in public at your tables, with the server’s signed receipts for it. ",
        "To check a game without trusting this server’s pages, download its record and your evidence, and run:",
      ),
      h("p", h("code", "vespers verify RECORD --evidence FILE")),
      h("p.muted", "Old games make way for new ones, and clearing this site’s data loses them all."),
      mine?.length
        ? mine.map(entry)
        : h("p.empty", mine ? "Nothing is saved yet." : "This browser’s storage is turned off."),
    );
}
