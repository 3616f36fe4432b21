// One person's run: its state, its clock and its records. A step is stored before it is shown or sent.

import { builtInEngine } from "./engine.js";
import { Outbox } from "./outbox.js";
import { Store } from "./store.js";

const BOOKMARK_EVERY_MS = 250;

/**
 * @param {Person} person
 * @param {boolean} simulated
 * @returns {Who}
 */
export function newWho(person, simulated) {
  const bytes = crypto.getRandomValues(new Uint8Array(8));
  // The letter keeps spreadsheets from taking it for a number.
  const run = `r${Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("")}`;
  return { ...person, run, date: new Date().toISOString(), simulated };
}

export class Run {
  /** @type {Entry[]} */
  entries = [];
  /** When the frame with this screen came, on the run's clock. @type {number | null} */
  onset = null;
  /** The time of the browser's clock at which the run's clock was 0. */
  origin = performance.now();
  /** @type {Promise<unknown>} */
  latestAction = Promise.resolve();

  /**
   * @param {Engine} engine
   * @param {Store} store
   * @param {string} key
   * @param {Route} route
   * @param {Step} step
   */
  constructor(engine, store, key, route, step) {
    this.engine = engine;
    this.store = store;
    this.key = key;
    this.step = step;
    this.outbox = route.send && new Outbox(route.send, (entries) => store.markSent(entries));
  }

  /**
   * Resumes the person's run of this very study, or starts one.
   * @param {Person} person
   * @param {Route} route
   */
  static async open(person, route) {
    const [engine, store, plan] = [await builtInEngine(), await Store.open(), STUDY.plan];
    const key = JSON.stringify(["planfit", plan.name, plan.design, plan.engine, person.participant, person.session]);
    const found = await store.find(key);
    const [at_ms, onset_ms] = [Math.round(found?.clock_ms ?? 0), Math.round(found?.onset_ms ?? 0)];
    const step = found
      ? engine({ act: { plan, state: found.state, action: { input: "reload", at_ms, onset_ms } } })
      : engine({ start: { plan, who: newWho(person, false) } });

    const run = new Run(engine, store, key, route, step);
    const id = step.state.who.run;
    run.entries = await store.records(id);
    run.outbox?.add((await store.all("unsent")).filter((entry) => route.isShared || entry.run === id));
    await run.commit(step);
    run.origin = performance.now() - at_ms;
    run.onset = found?.onset_ms ?? null;
    run.keepClock();
    return run;
  }

  /** @param {number} time As `performance.now()` and events give it. */
  clock(time = performance.now()) {
    return time - this.origin;
  }

  /**
   * Actions take place one after the other.
   * @param {Input} input
   * @param {number} at On the run's clock.
   */
  act(input, at) {
    const action = { ...input, at_ms: Math.round(at), onset_ms: Math.round(this.onset ?? at) };
    this.latestAction = this.latestAction.then(() =>
      this.commit(this.engine({ act: { plan: STUDY.plan, state: this.step.state, action } })),
    );
    return this.latestAction;
  }

  /** @param {Step} step */
  async commit(step) {
    const { state, records } = step;
    const first = state.seq - records.length;
    const entries = records.map((line, at) => ({ run: state.who.run, seq: first + at, line, study: STUDY.plan.name }));
    await this.store.save(this.key, state, entries, this.outbox !== undefined);
    if (state.screens !== this.step.state.screens) this.onset = null;
    this.step = step;
    this.entries.push(...entries);
    // Without the database, only the bookmark keeps a reload from using a record's number twice.
    if (this.store.hasFailed) this.setBookmark();
    this.outbox?.add(entries);
  }

  setBookmark() {
    const isSpent = this.step.screen.stage === "end" && !this.store.hasFailed;
    const bookmark = { state: this.step.state, clock_ms: this.clock(), onset_ms: this.onset };
    this.store.setBookmark(this.key, isSpent ? null : bookmark);
  }

  keepClock() {
    setInterval(() => this.setBookmark(), BOOKMARK_EVERY_MS);
    addEventListener("pagehide", () => this.setBookmark());
    addEventListener("beforeunload", (event) => {
      const isSent = this.outbox?.waiting.length === 0;
      const isLastChance = this.step.screen.stage === "end" && this.outbox;
      if (!isSent && (this.store.hasFailed || isLastChance)) event.preventDefault();
    });
  }
}
