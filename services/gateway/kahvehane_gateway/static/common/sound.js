// Wood, tiles and tea glasses, made on the spot: there are no sound files.

import { storedPreference } from "./preferences.js";

/** @type {AudioContext | undefined} */
let audio;

// Browsers allow sound only once the player has touched the page.
for (const gesture of ["pointerup", "keydown"]) {
  addEventListener(gesture, () => void (audio ??= new AudioContext()).resume(), { capture: true });
}

/** A short burst of noise that rings at `pitch`. @param {AudioContext} out @param {number} delay @param {number} pitch @param {number} loudness */
function ping(out, delay, pitch, loudness) {
  const buffer = out.createBuffer(1, out.sampleRate * 0.09, out.sampleRate);
  const samples = buffer.getChannelData(0);
  for (let i = 0; i < samples.length; i++) samples[i] = (Math.random() * 2 - 1) * Math.exp((-9 * i) / samples.length);
  const source = new AudioBufferSourceNode(out, { buffer });
  source
    .connect(new BiquadFilterNode(out, { type: "bandpass", frequency: pitch, Q: 5 }))
    .connect(new GainNode(out, { gain: loudness }))
    .connect(out.destination);
  source.start(out.currentTime + delay);
}

/** A spoon on a tea glass. @param {AudioContext} out @param {number} delay @param {number} pitch */
function chime(out, delay, pitch, loudness = 0.12) {
  const at = out.currentTime + delay;
  const tone = new OscillatorNode(out, { frequency: pitch });
  const gain = new GainNode(out, { gain: 0 });
  gain.gain.setValueAtTime(loudness, at).exponentialRampToValueAtTime(0.001, at + 0.6);
  tone.connect(gain).connect(out.destination);
  tone.start(at);
  tone.stop(at + 0.6);
}

/** The hollow of a wooden box: a low tone that drops and dies at once. @param {AudioContext} out @param {number} delay @param {number} loudness */
function thump(out, delay, loudness) {
  const at = out.currentTime + delay;
  const tone = new OscillatorNode(out, { type: "triangle" });
  const gain = new GainNode(out, { gain: 0 });
  tone.frequency.setValueAtTime(230, at).exponentialRampToValueAtTime(120, at + 0.08);
  gain.gain.setValueAtTime(loudness, at).exponentialRampToValueAtTime(0.001, at + 0.11);
  tone.connect(gain).connect(out.destination);
  tone.start(at);
  tone.stop(at + 0.11);
}

/** A checker on the board. @param {AudioContext} out @param {number} delay @param {number} force */
function knock(out, delay, force) {
  ping(out, delay, 950 + 250 * Math.random(), 1.6 * force);
  thump(out, delay, 0.16 * force);
}

/** Tile against tile: hard and bright. @param {AudioContext} out @param {number} delay @param {number} force */
function click(out, delay, force) {
  ping(out, delay, 2700 + 700 * Math.random(), 1.1 * force);
  ping(out, delay + 0.012, 1700, 0.6 * force);
}

/** @satisfies {Record<string, (out: AudioContext) => void>} */
const SOUNDS = {
  move: (out) => knock(out, 0, 1),
  hit: (out) => [0, 0.07].forEach((at, n) => knock(out, at, n ? 0.8 : 1.8)),
  shut: (out) => [0.55, 0.6].forEach((at) => knock(out, at, 2)),
  tile: (out) => click(out, 0, 1),
  discard(out) {
    click(out, 0, 1.6);
    thump(out, 0, 0.2);
  },
  shuffle: (out) => [0, 0.04, 0.1, 0.13, 0.2, 0.26, 0.3].forEach((at) => click(out, at, 0.5 + 0.4 * Math.random())),
  stir: (out) => [0.5, 0.62, 0.74, 0.86].forEach((at, n) => chime(out, at, n % 2 ? 3140 : 2790, 0.04)),
  dice: (out) => [0, 0.06, 0.15, 0.21, 0.3].forEach((at) => ping(out, at, 2200 + 900 * Math.random(), 1.2 - 2 * at)),
  turn: (out) => chime(out, 0.2, 1175),
  low: (out) => [0, 0.18, 0.36].forEach((at) => chime(out, at, 1568)),
  bell: (out) => [784, 988, 1175].forEach((pitch, n) => chime(out, 0.12 * n, pitch)),
};

/** @param {keyof typeof SOUNDS} name */
export function sound(name) {
  if (audio?.state === "running" && storedPreference("sound", true)) SOUNDS[name](audio);
}
