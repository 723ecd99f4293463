// A novice's turn: choosing a path, with its pace and its risks.
import { button, offered } from "../../lib/actions.js";
import { h } from "../../lib/dom.js";
import { tick } from "../../lib/fields.js";
import { capital, counted, listed, percent } from "../../lib/words.js";
import { distances, place } from "./chart.js";
import { chip, chipRow, commit, radio, route, samePath } from "./controls.js";
import { hint } from "./hints.js";
import { news } from "./news.js";
import { Draft, stepsOf } from "./novice-draft.js";
import { token, trail } from "./shapes.js";
import { GOALS } from "./sheet.js";

const FEW_CHANGES = 3;

/**
 * @param {Table<Api["NotrView"]>} table @param {import("./chart.js").Chart} chart @param {Api["NotrMe"]} me
 * @returns {import("./controls.js").Planner | null}
 */
export function novicePlanner(table, chart, me) {
  const actions = offered(table.view, "notr.move");
  if (!actions.length) return me.plan && !me.submissions_left ? settled(chart, me, me.plan) : null;
  const draft = new Draft(table.view, chart, me, actions);
  const { path, blessed } = draft.kept;
  const { command, echo, stop } = draft;
  const { plan } = me;
  const sent =
    plan &&
    plan.pace === draft.kept.pace &&
    samePath(plan.path, path) &&
    Boolean(plan.blessing) === blessed &&
    (plan.blessing?.space ?? undefined) === echo;
  const risks = risksOf(table.view.state, draft);
  const deed = path.length ? `${capital(draft.kept.pace)} to ${stop}` : "Stand still";
  const panel = h(
    "section.panel.stack.notr-planner",
    { class: { lit: !plan }, "aria-label": "Your move" },
    news(table),
    h("h2", plan ? "Your move is in" : "Your move"),
    outlook(table, draft, risks),
    sent
      ? h("p.hint", "You may change it until the last novice has chosen.")
      : button(plan ? `${deed} instead` : deed, {
          class: { primary: path.length > 0, "notr-go": true },
          onclick: () => commit(table, command),
        }),
    plan &&
      me.submissions_left <= FEW_CHANGES &&
      h("p.hint", `You can change it only ${counted(me.submissions_left, "more time")}.`),
    hint(table),
    paces(draft),
    draft.canBless && tick(`Use ${capital(me.blessing)}`, blessed, (wanted) => draft.bless(wanted)),
    echo && echoField(draft),
    spaceLists(draft, table.view.state.watched, risks.threatened),
  );
  const layer = {
    lines: trail(chart, [[me.space, ...path]], "notr-plan"),
    looks: { "notr-open": draft.stops, "notr-foreseen": risks.threatened, "notr-chosen": [stop] },
    marks: echo
      ? [{ space: echo, about: "Your false noise", shape: token("noise", { look: "notr-neutral" }) }]
      : [],
    pick: (/** @type {number} */ space) => draft.pick(space),
  };
  return { panel, layer };
}

/** Her last submission, when she may make no other. @param {import("./chart.js").Chart} chart @param {Api["NotrMe"]} me @param {Api["NotrPlan"]} plan */
function settled(chart, me, { pace, path }) {
  const panel = h(
    "section.panel.stack.notr-planner",
    { "aria-label": "Your move" },
    h("h2", "Your move is in"),
    h("p.notr-route", path.length ? `${capital(pace)} ${route([me.space, ...path])}` : "Stand still"),
    h("p.hint", "You have changed it as often as one phase allows, so this move stands."),
  );
  const looks = { "notr-chosen": [path.at(-1) ?? me.space] };
  return { panel, layer: { lines: trail(chart, [[me.space, ...path]], "notr-plan"), looks } };
}

/** Being seen alerts a guard, so it makes more spaces dangerous. @param {Api["NotrView"]} state @param {Draft} draft */
function risksOf(state, { me, kept: { path, blessed } }) {
  const caught = state.novices.some(({ cell, status }) => cell === me.cell && status === "caught");
  const veiled = me.blessing === "veil" && (blessed || me.blessing_used_in === state.turn);
  const exposed = (/** @type {number[]} */ spaces) =>
    caught || veiled ? [] : spaces.filter((space) => space !== me.cell);
  const seen = exposed([...new Set(path)].filter((space) => state.watched.includes(space)));
  const ifAlerted = exposed(state.threatened_if_alerted);
  const threatened = [...exposed(state.threatened), ...(seen.length ? ifAlerted : [])];
  return { caught, veiled, seen, threatened, ifAlerted };
}

/** @param {Table<Api["NotrView"]>} table @param {Draft} draft @param {ReturnType<typeof risksOf>} risks */
function outlook(
  table,
  { me, chart, stop, kept: { path } },
  { caught, veiled, seen, threatened, ifAlerted },
) {
  const { turn, part, novices } = table.view.state;
  const goal = GOALS[me.goal.kind];
  const reached = path.includes(me.goal.space);
  const progress = reached
    ? h("span.notr-good", `You reach ${goal}!`)
    : `${counted(distances(chart, stop)[me.goal.space], "step")} from ${goal}.`;
  const safety = () => {
    if (veiled) return h("span.notr-good", "Veiled.");
    if (reached && me.has_item) return null;
    if (turn === 1 && part === 1) return "You move again before the guards do.";
    if (threatened.includes(stop))
      return h("span.notr-bad", `A guard could catch you on ${stop} when she moves.`);
    return ifAlerted.includes(stop) && novices.length > 1
      ? h("span.notr-risk", `Safe on ${stop}, unless a guard sees another novice and gives chase.`)
      : h("span.notr-good", `No guard can catch you on ${stop} this turn.`);
  };
  const glimpse = seen.length > 0 && h("span.notr-bad", `Seen on ${listed(seen.map(String))}! `);
  return h(
    "div",
    { role: "status" },
    path.length ? h("p.notr-route", route([me.space, ...path])) : h("p", "Choose a white space."),
    h(
      "p.notr-outlook",
      caught
        ? "You are caught. Get out of sight to be sent back to bed."
        : [glimpse, safety(), " ", progress],
    ),
  );
}

/** @param {Draft} draft */
function paces(draft) {
  const blessing = draft.kept.blessed && draft.me.blessing;
  const noise = (/** @type {number} */ chance) =>
    blessing === "echo"
      ? "false noise"
      : chance && blessing !== "silence"
        ? `${percent(chance)} noise`
        : "silent";
  return h(
    "fieldset.notr-options",
    h("legend.eyebrow", "Pace"),
    draft.paces.map((action) =>
      radio(
        "notr-pace",
        action === draft.action,
        () => draft.setPace(action),
        h(
          "span.grow",
          capital(action.command.pace),
          " ",
          stepsOf(action) > 0 && h("span.hint", counted(stepsOf(action), "step")),
        ),
        h("span.notr-risk", noise(action.help.noise)),
      ),
    ),
  );
}

/** @param {Draft} draft */
function echoField(draft) {
  const oninput = (/** @type {Fields} */ event) => {
    draft.kept.echo = Number(event.target.value);
  };
  return h(
    "div.field",
    h("label", { for: "notr-echo" }, "The false noise falls on"),
    h(
      "select",
      { id: "notr-echo", value: draft.echo, oninput },
      draft.echoes.map((value) => h("option", { key: value, value }, place(draft.chart, value))),
    ),
  );
}

/** @param {Draft} draft @param {number[]} watched @param {number[]} threatened */
function spaceLists(draft, watched, threatened) {
  const { path } = draft.kept;
  const entry = (
    /** @type {string} */ verb,
    /** @type {number} */ space,
    /** @type {() => void} */ choose,
  ) => {
    const [lit, risky] = [watched.includes(space), threatened.includes(space)];
    const label = `${verb} ${space}, ${draft.chart.spaces[space].room}${lit ? ", in sight" : ""}${risky ? ", at risk" : ""}`;
    return chip(space, label, choose, {
      class: { "notr-lit": lit, "notr-risky": risky },
      "aria-current": space === draft.stop,
    });
  };
  const back = () => draft.setPath(path.slice(0, -1));
  const canUndo = draft.paces.some((action) => stepsOf(action) === path.length - 1);
  return h(
    "details",
    h("summary", "Spaces and single steps"),
    h(
      "div.stack",
      chipRow(
        "Stop on",
        draft.stops.map((space) => entry("Stop on", space, () => draft.goTo(space))),
      ),
      chipRow("One step more", [
        draft.onward.map((space) => entry("Step to", space, () => draft.setPath([...path, space]))),
        canUndo && chip("Undo", "Undo the last step", back),
      ]),
    ),
  );
}
