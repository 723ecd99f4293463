// The story as the board can act it out: a list of beats, each with the pieces as it leaves them.
import { capital, listed } from "../../lib/words.js";

/**
 * @typedef {Pick<Api["NotrView"], "tokens"> & {guards: Record<string, number>, shown: Record<number, number | null>,
 *   caught: number[], own?: number}} Scene
 * @typedef {{kind: "noise" | "seen" | "heard" | "caught" | "bed", space: number, from?: number}} Effect
 * @typedef {{n: number, turn: number, ms: number, caption: string, scene: Scene, space: number, effects: Effect[],
 *   step?: {guard: string, from: number}, ownDoing: boolean}} Beat
 */

const MS = { step: 280, noise: 800, seen: 1000, heard: 1100, caught: 1900, bed: 1300 };

/** It reads only this viewer's feed, so it can show nothing else. @param {Table<Api["NotrView"]>} table */
export function beatsOf({ events, view }) {
  /** @type {Beat[]} */
  const beats = [];
  /** @type {Scene} */
  let scene = { guards: {}, shown: {}, caught: [], tokens: [] };
  let turn = 0;
  const me = view.you?.seat;
  const cellOf = (/** @type {number} */ seat) => view.state.novices.find((n) => n.seat === seat)?.cell ?? 0;

  for (const { n, type, text, data } of events) {
    const { seat, space, guard } = data;
    const change = (/** @type {Partial<Scene>} */ changes) => {
      scene = { ...scene, ...changes };
    };
    const show = (/** @type {number | null} */ on) => change({ shown: { ...scene.shown, [seat]: on } });
    const drop = (/** @type {string} */ kind) =>
      change({ tokens: [...scene.tokens, { kind, seat, space, turn }] });
    const beat = (/** @type {Effect[]} */ effects, caption = text) => {
      const [{ kind, space }] = effects;
      beats.push({ n, turn, ms: MS[kind], caption, scene, space, effects, ownDoing: false });
    };
    switch (type) {
      case "notr.began":
        change({ guards: { abbess: data.guard_start, prioress: data.guard_start }, own: me && cellOf(me) });
        break;
      case "notr.phase_began":
        turn = data.turn;
        break;
      case "notr.moved":
        change({ own: data.line.path.at(-1) ?? data.line.start });
        break;
      case "notr.seen":
        show(space);
        if (!data.guards.length) break;
        beat(
          data.guards.map((/** @type {string} */ by) => ({ kind: "seen", space, from: scene.guards[by] })),
        );
        break;
      case "notr.vanished":
        show(null);
        drop("vanished");
        break;
      case "notr.noise": {
        drop("noise");
        // The novices move at once, so their noises sound together.
        const last = beats.at(-1);
        const others = last?.turn === turn && last.effects[0]?.kind === "noise" ? beats.pop()?.effects : [];
        const all = [...(others ?? []), /** @type {Effect} */ ({ kind: "noise", space })];
        const spaces = [...new Set(all.map((noise) => String(noise.space)))];
        beat(all, all.length > 1 ? `Noises on ${listed(spaces)}.` : text);
        break;
      }
      case "notr.guard_moved":
        for (const to of data.path) {
          const step = { guard, from: scene.guards[guard] };
          change({ guards: { ...scene.guards, [guard]: to } });
          beats.push({
            n,
            turn,
            ms: MS.step,
            caption: text,
            scene,
            space: to,
            effects: [],
            step,
            ownDoing: seat === me,
          });
        }
        break;
      case "notr.tokens_removed":
        change({ tokens: scene.tokens.filter((token) => token.turn >= data.turn) });
        break;
      case "notr.listened":
        if (!data.heard.length) break;
        beat(
          data.heard.map((/** @type {number} */ on) => ({
            kind: "heard",
            space: on,
            from: scene.guards[guard],
          })),
          `The ${capital(guard)} hears a noise on ${listed(data.heard.map(String))}.`,
        );
        break;
      case "notr.caught":
        show(space);
        change({ caught: [...scene.caught, seat] });
        beat([{ kind: "caught", space, from: data.cause === "in_sight" ? scene.guards[guard] : undefined }]);
        break;
      case "notr.returned":
        show(null);
        change({ caught: scene.caught.filter((each) => each !== seat) });
        if (seat !== me) break;
        change({ own: cellOf(seat) });
        beat([{ kind: "bed", space: cellOf(seat) }]);
    }
  }
  return beats;
}
