// The time limit of a turn: a shrinking bar, the seconds left, and beeps.

import { element, words } from "./dom.js";

const BEEPS_BEFORE_MS = [2000, 1000];

/** @type {AudioContext | undefined} */
let audio;

/** Browsers allow sound only from within a click or a key press. */
export function allowSound() {
  if (!STUDY.beeps) return;
  audio ??= new AudioContext();
  audio.resume();
}

/** @param {number} hertz */
function beep(hertz) {
  if (audio?.state !== "running") return;
  const [tone, volume] = [new OscillatorNode(audio, { frequency: hertz }), new GainNode(audio, { gain: 0.1 })];
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(audio.currentTime + 0.1);
}

export class Timer {
  bar = element("div", { class: "bar" });
  digits = element("span", {});
  element = element(
    "div",
    { class: "timer", role: "timer" },
    element("div", { class: "track" }, this.bar),
    this.digits,
  );

  /** @param {number} limit In milliseconds. */
  constructor(limit) {
    this.limit = limit;
    this.show(limit);
  }

  /** @param {number} left */
  show(left) {
    this.bar.style.transform = `scaleX(${Math.max(left, 0) / this.limit})`;
    const text = words("seconds_left", { seconds: Math.max(Math.ceil(left / 1000), 0) });
    if (this.digits.textContent !== text) this.digits.textContent = text;
    this.element.classList.toggle("late", left < this.limit && left <= 2000);
  }

  /**
   * @param {() => number} elapsed
   * @param {() => void} onTimeout
   * @param {AbortSignal} stop
   */
  run(elapsed, onTimeout, stop) {
    const left = () => this.limit - elapsed();
    const draw = () => {
      if (stop.aborted) return;
      this.show(left());
      requestAnimationFrame(draw);
    };
    draw();
    // A hidden page gets no frames, but its timeouts still come.
    /** @type {(before: number, work: () => void) => unknown} */
    const at = (before, work) => setTimeout(() => stop.aborted || work(), Math.ceil(left() - before));
    for (const before of BEEPS_BEFORE_MS.filter((before) => before < left())) at(before, () => beep(660));
    at(0, () => {
      onTimeout();
      beep(440);
    });
  }
}
