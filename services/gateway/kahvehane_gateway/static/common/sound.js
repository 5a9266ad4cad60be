// Wood on wood, made on the spot: there are no sound files.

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
function chime(out, delay, pitch) {
  const at = out.currentTime + delay;
  const tone = new OscillatorNode(out, { frequency: pitch });
  const gain = new GainNode(out, { gain: 0 });
  gain.gain.setValueAtTime(0.12, at).exponentialRampToValueAtTime(0.001, at + 0.6);
  tone.connect(gain).connect(out.destination);
  tone.start(at);
  tone.stop(at + 0.6);
}

/** @satisfies {Record<string, (out: AudioContext) => void>} */
const SOUNDS = {
  move: (out) => ping(out, 0, 1100, 1.6),
  hit: (out) => (ping(out, 0, 800, 3), ping(out, 0.07, 1300, 1.5)),
  dice: (out) => [0, 0.06, 0.15, 0.21, 0.3].forEach((at) => ping(out, at, 2200 + 900 * Math.random(), 1.2 - 2 * at)),
  turn: (out) => chime(out, 0.2, 1175),
  low: (out) => [0, 0.18, 0.36].forEach((at) => chime(out, at, 1568)),
  bell: (out) => [784, 988, 1175].forEach((pitch, n) => chime(out, 0.12 * n, pitch)),
};

/** @param {keyof typeof SOUNDS} name */
export function sound(name) {
  if (audio?.state === "running" && storedPreference("sound", true)) SOUNDS[name](audio);
}
