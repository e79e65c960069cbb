// Synthesises the sounds. Where the browser has no audio or blocks it, there is silence, and nothing is saved up.

/** @import { Sound } from "../feel/sounds.js" */

/** @typedef {[start: number, hertz: number, seconds: number, loudness: number]} Note */

/**
 * All but a move's start a little late, since a move's may have come just before.
 * @type {Record<Sound, Note[]>}
 */
const TUNES = {
  move: [
    [0, 330, 0.07, 0.3],
    [0, 1250, 0.025, 0.1],
  ],
  turn: [[0.14, 880, 0.3, 0.08]],
  hurry: run([1175, 1175, 1175], 0.13, 0.09),
  win: run([523, 659, 784, 1047], 0.1, 0.5),
  coin: run([523, 659, 784, 1047, 1319, 1568, 2093], 0.09, 0.6),
  loss: run([330, 262], 0.2, 0.45),
  end: run([523, 523], 0.16, 0.3),
};

/** @type {AudioContext | undefined} */
let audio;

/** Readies the audio, which a browser allows only in the course of a press. */
export function wakeSpeaker() {
  try {
    audio ??= new AudioContext();
    if (audio.state !== "running") audio.resume().catch(() => {});
  } catch {
    // The game needs no sound.
  }
}

/**
 * Plays `sound` now or never.
 * @param {Sound} sound
 */
export function playSound(sound) {
  if (audio?.state !== "running") return;
  for (const [start, hertz, seconds, loudness] of TUNES[sound]) {
    const at = audio.currentTime + start;
    const [tone, envelope] = [audio.createOscillator(), audio.createGain()];
    tone.type = "triangle";
    tone.frequency.value = hertz;
    envelope.gain.value = 0;
    envelope.gain.setValueAtTime(0, at);
    envelope.gain.linearRampToValueAtTime(loudness, at + 0.004);
    envelope.gain.exponentialRampToValueAtTime(0.001, at + seconds);
    tone.connect(envelope).connect(audio.destination);
    tone.start(at);
    tone.stop(at + seconds);
  }
}

/**
 * Notes that come `gap` seconds apart.
 * @param {number[]} pitches
 * @param {number} gap
 * @param {number} seconds
 * @returns {Note[]}
 */
function run(pitches, gap, seconds) {
  return pitches.map((hertz, index) => [0.14 + index * gap, hertz, seconds, 0.16]);
}
