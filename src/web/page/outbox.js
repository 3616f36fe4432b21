// Sends records in order, and again until each is confirmed.

const MOST_AT_ONCE = 50;
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 8000;
/** After so long without an answer, the person is told. */
const PATIENCE_MS = 6000;

/** @param {Entry[]} entries */
export function asLines(entries) {
  return entries.map((entry) => `${entry.line}\n`).join("");
}

/** It fires `change` when records are confirmed, or cannot be. */
export class Outbox extends EventTarget {
  /** @type {Entry[]} */
  waiting = [];
  isStuck = false;

  /**
   * @param {(lines: string) => PromiseLike<unknown>} send
   * @param {(entries: Entry[]) => void} onSent
   */
  constructor(send, onSent) {
    super();
    this.send = send;
    this.onSent = onSent;
  }

  /** @param {Entry[]} entries */
  add(entries) {
    const isIdle = this.waiting.length === 0;
    this.waiting.push(...entries);
    if (isIdle) this.work();
  }

  async work() {
    let pause = FIRST_PAUSE_MS;
    while (this.waiting.length > 0) {
      const entries = this.waiting.slice(0, MOST_AT_ONCE);
      const patience = setTimeout(() => this.report(true), PATIENCE_MS);
      try {
        await this.send(asLines(entries));
        this.waiting.splice(0, entries.length);
        this.onSent(entries);
        this.report(false);
        pause = FIRST_PAUSE_MS;
      } catch {
        if (pause > FIRST_PAUSE_MS) this.report(true);
        // By chance, so that a whole lab does not come back at once.
        await new Promise((resume) => setTimeout(resume, pause * (0.5 + Math.random() / 2)));
        pause = Math.min(2 * pause, LONGEST_PAUSE_MS);
      } finally {
        clearTimeout(patience);
      }
    }
  }

  /** @param {boolean} isStuck */
  report(isStuck) {
    this.isStuck = isStuck;
    this.dispatchEvent(new Event("change"));
  }
}
