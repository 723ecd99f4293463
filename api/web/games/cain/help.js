import { h } from "../../lib/dom.js";
import { ours } from "../../lib/wording.js";

const PARTS = {
  "Making a roll": [
    [
      "Declare, judge, roll",
      "Say what you try and pick a skill. The Admin judges it, and you see the odds. Then roll, or back out for free.",
    ],
    [
      "The pool",
      "A die for each dot of the skill, and up to three more from advantages. Each 4 or more is a success; on a hard roll, only a 6. With no dice, roll two and keep the lower.",
    ],
    [
      "Risk",
      "A risky roll adds a red die for what it costs you: 1 is much worse, 2 or 3 worse, 4 or 5 as expected, 6 better. A failure or a low risk die lets the Admin impose a consequence, but nothing undoes a success.",
    ],
    [
      "Advantages",
      "A mental burst buys +1D for anyone, or pays for a power. You have three a hunt, and may take 1d3 strain instead. A bargain helps now, for a hook. A setup helps the next action; in teamwork one leads with the best skill, and all share the outcome.",
    ],
    ["Pathos", "Suffering earns it, up to 3. Once a session, burn it all in Extreme Agony for as many dice."],
    [
      "CAT",
      "The scale of a thing, from 0 to 7. Against something 1 or 2 above you a roll is hard, and at 3 it is impossible. Harming the supernatural without a power is always hard.",
    ],
  ],
  "Getting hurt": [
    [
      "Stress and injuries",
      "When stress fills it clears, and you take an injury, which costs a box. At three injuries any stress kills, as do 7 at once. You may defy death, but then you overflow.",
    ],
    ["Strain", "End a scene at your limit and you overflow: resist with a die and take a mark, or be lost."],
    ["Hooks", "Trouble on its way. When its three boxes are slashed, the Admin makes it come due."],
    [
      "Rest and kit",
      "If all agree to rest, each gets 2d3 to spend on bursts, stress or a hook, and pressure rises. Five kit points let you have brought what you need.",
    ],
  ],
  "The hunt": [
    [
      "Tags",
      "An obstacle or a danger, with boxes. Each success slashes one, and a full tag resolves. Some run on a timer.",
    ],
    [
      "Tension and pressure",
      "Tension grows as scenes end, and on a risk of 1. Each time it fills, hooks are slashed, the Admin makes a move and pressure rises. Pressure makes the anomaly harder to kill; at 6 it gains a CAT.",
    ],
    [
      "Traumas",
      "Three questions about what made the anomaly. In the execution, each answer that you found counters one reaction. Tell it one, and it can be spared.",
    ],
    [
      "Conflict",
      "Everyone has one turn a round, in any order: act, set up, defend or flee. Rolls are risky, and the Admin answers with an attack, a complication or a threat.",
    ],
    [
      "The end",
      "Fill the execution tag in the anomaly’s palace to kill it; anywhere else it retreats after four slashes. Then exfiltrate. An execution pays 5 scrip and sparing 3. Sessions give XP, and 4 XP buy an advance.",
    ],
  ],
  "If you are the Admin": [
    [
      "Run the scenes",
      "Brief the team and arrive. Play investigations and conflicts until they find the palace, then the execution and the exfiltration, and end the hunt. The server proposes each ruling and keeps the books; you can overrule or correct either.",
    ],
    [
      "Hand the scene over",
      "Give someone the spotlight to ask what she does. It is her turn until she speaks or acts.",
    ],
    [
      "Keep the secrets",
      "Whatever has a padlock and a dashed border is hidden from the table. Reveal each secret when it is earned, to all or to some.",
    ],
  ],
};

export function help() {
  return [
    h(
      "p",
      ours(
        "You are executioners, sent after an anomaly that grew from someone’s trauma. Learn what made it, find its palace, and kill it or spare it. One player, the Admin, plays the world.",
      ),
    ),
    Object.entries(PARTS).map(([title, terms], index) =>
      h(
        "details",
        { open: !index },
        h("summary", title),
        h(
          "dl",
          terms.map(([term, meaning]) => [h("dt", ours(term)), h("dd", ours(meaning))]),
        ),
      ),
    ),
  ];
}
