import { actionButton, moves } from "../../lib/actions.js";
import { dice } from "../../lib/dice.js";
import { h } from "../../lib/dom.js";

const claim = ({ count, face }) => h("span", `${count} × `, dice([face]));
const line = (name, content) => h("li.spread", name, content);

export function render(table) {
  const { round, players, cup, bid, call } = table.view.state;
  const hidden = (count) => h("span.muted", ["Out", "1 die"][count] ?? `${count} dice`);
  const offers = moves(table.view).map((action) =>
    action.type === "liars.bid"
      ? actionButton(table, action, { label: ["Bid ", claim(action.command)] })
      : actionButton(table, action, { class: "primary" }),
  );
  const cups = players.map(({ seat, dice: count }) =>
    line(table.name(seat), count && seat === table.view.you?.seat ? dice(cup) : hidden(count)),
  );
  const lifted = call?.cups.map((shown) => line(table.name(shown.seat), dice(shown.dice)));
  return [
    h(
      "section.panel.stack",
      { class: { lit: offers.length > 0 } },
      h("h2", `Round ${round}`),
      h("ul.liars-cups", cups),
      bid && h("p.liars-bid", `${table.name(bid.seat)} bids `, claim(bid)),
      h("div.row", offers),
    ),
    call &&
      h(
        "section.panel.stack",
        h("h2", "The last call"),
        h("ul.liars-cups", lifted),
        h("p", "The bid was ", claim(call.bid), `, so ${table.name(call.loser)} lost a die.`),
      ),
  ];
}

export const help = () => [
  h("p", "You see only your own dice. In turn, bid on how many dice of one face all the cups hold."),
  h("p", "Each bid must name more dice than the last, or as many of a higher face. No face is wild."),
  h("p", "Or call the last bid a lie. Whoever was wrong loses a die, and the last with dice wins."),
];
