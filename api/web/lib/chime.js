// The bell that rings for her turn, if she has asked for it in this browser.
import { tick } from "./fields.js";
import { storage } from "./storage.js";

// Each tab learns of a turn by itself, and only the first should ring.
const SAME_TURN_MS = 3000;
const SECONDS = 1.8;
/** A small bell's partials: hertz, and loudness. */
const PARTIALS = [
  [660, 0.16],
  [1320, 0.07],
  [1584, 0.04],
  [1980, 0.02],
];

/** @type {AudioContext | undefined} */
let audio;
let resting = 0;

const wantsChime = () => storage.get("chime") === true;

/** Rings once as a sample. @param {boolean} wanted */
function setChime(wanted) {
  storage.set("chime", wanted || null);
  if (wanted) ring(unlock());
}

export const chimeChoice = () =>
  tick("Ring a bell in this browser when it is my turn", wantsChime(), setChime);

/** A browser allows sound only from a context that began with a tap or a key. */
function unlock() {
  audio ??= new AudioContext();
  restSoon();
  return audio;
}

/** A running context keeps the speaker awake. */
function restSoon() {
  clearTimeout(resting);
  resting = setTimeout(() => audio?.suspend(), 1000 * (SECONDS + 1));
}

for (const type of ["click", "keydown"]) addEventListener(type, () => audio || (wantsChime() && unlock()));

/** @param {AudioContext} context */
function ring(context) {
  context.resume();
  const now = context.currentTime;
  for (const [frequency, loudness] of PARTIALS) {
    const [tone, fade] = [new OscillatorNode(context, { frequency }), new GainNode(context)];
    fade.gain.setValueAtTime(loudness, now).exponentialRampToValueAtTime(0.0001, now + SECONDS);
    tone.connect(fade).connect(context.destination);
    tone.start(now);
    tone.stop(now + SECONDS);
  }
  restSoon();
}

export function chime() {
  if (!audio || !wantsChime() || Math.abs(Date.now() - storage.get("chimed")) < SAME_TURN_MS) return;
  storage.set("chimed", Date.now());
  ring(audio);
}
