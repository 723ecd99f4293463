// Taking a move back: the button, and the request that the others answer.
import { actionButton, button, offered, warning } from "../lib/actions.js";
import { dialog } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { listed } from "../lib/words.js";

/** @param {View} view */
export const mustAnswerUndo = (view) => Boolean(view.undo) && offered(view, "table.undo").length > 0;

/** The dialog keeps the offer that it names, so it can take back no other move. @param {Table} table */
export function takeBackButton(table) {
  const [action] = table.view.undo ? [] : offered(table.view, "table.undo");
  if (!action) return null;
  const send = async () => (await table.send(action.command)) && dialog.close();
  const quote = action.label.indexOf("“");
  const confirm = () =>
    dialog.open("Take a move back", () => [
      h("p.undo-move", action.label.slice(quote)),
      warning(action.warning),
      h("div", button(action.label.slice(0, quote).trim(), { class: "primary", onclick: send })),
    ]);
  return button("Take back…", { key: "undo", class: "quiet", title: action.label, onclick: confirm });
}

/** @param {Table} table */
export function undoRequest(table) {
  const { view } = table;
  if (!view.undo) return null;
  const { seat, move, awaited } = view.undo;
  const mine = seat === view.you?.seat;
  return h(
    "div.callout.spread",
    { key: "undo request" },
    h(
      "p.grow.undo-move",
      `${mine ? "You ask" : `${table.name(seat)} asks`} to take back ${move}`,
      !mustAnswerUndo(view) && ` ${listed(awaited.map(table.name))} must still agree.`,
    ),
    h(
      "div.row",
      offered(view, "table.undo").map((action) => actionButton(table, action, { label: "Agree" })),
      offered(view, "table.let_stand").map((action) =>
        actionButton(table, action, { label: "Let it stand" }),
      ),
    ),
  );
}
