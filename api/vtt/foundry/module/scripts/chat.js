// A public event as a Foundry chat message.
import { MODULE } from "./store.js";

const WORD_JOINER = "\u2060";
const STRUCK_LINES = 5;

// Foundry makes rolls and links of [[1d6]], @UUID[…] and URLs even in escaped text; an invisible mark stops it.
const inert = (text) => text.replace(/[[@&]|:(?=\/\/)|www(?=\.)/gi, `$&${WORD_JOINER}`);

function finishedRoll({ label, sides, dice }) {
  const die = {
    class: "Die",
    number: dice.length,
    faces: sides,
    modifiers: [],
    options: { flavor: label },
    evaluated: true,
    results: dice.map((result) => ({ result, active: true })),
  };
  const total = dice.reduce((sum, face) => sum + face, 0);
  const formula = `${dice.length}d${sides}[${label}]`;
  return Roll.fromData({ class: "Roll", options: {}, formula, total, evaluated: true, terms: [die] });
}

// The same on every client, so that two posters who could not hear each other make one document.
const messageId = (event) => event.table.slice(-10) + event.public_n.toString(36).padStart(6, "0");

export function lastPosted(table) {
  const flags = game.messages.contents.map((message) => message.flags[MODULE]);
  return flags.reduce((last, flag) => (flag?.table === table ? Math.max(last, flag.public_n) : last), 0);
}

const asHtml = (tag, text) =>
  Object.assign(document.createElement(tag), { className: "vespers-text", textContent: inert(text) }).outerHTML;

// Only a message's author or a GM may edit it, so an undo repeats what it takes back.
function struckLines({ type, data }, texts) {
  if (type !== "table.undone") return [];
  const known = data.struck.filter((n) => texts.has(n)).slice(0, STRUCK_LINES);
  const more = data.struck.length - known.length;
  return [...known.map((n) => asHtml("s", texts.get(n))), ...(more ? [asHtml("em", `and ${more} more`)] : [])];
}

/** `texts` has the table's earlier events, by `public_n`. */
export function post(event, texts) {
  const html = [asHtml("span", event.text), ...struckLines(event, texts)].join("<br>");
  const rolls = event.rolls.filter((roll) => roll.dice.length).map(finishedRoll);
  const message = {
    _id: messageId(event),
    speaker: { alias: "Vespers" },
    // Foundry draws the dice only in a message without content of its own.
    ...(rolls.length ? { flavor: html, rolls } : { content: html }),
    flags: { [MODULE]: { table: event.table, public_n: event.public_n } },
  };
  const mode = game.release.generation >= 14 ? { messageMode: "public" } : { rollMode: "publicroll" };
  return ChatMessage.create(message, { keepId: true, ...mode });
}
