// Shows a run's screens one after the other, and times the answers.

import { words } from "./dom.js";
import { Frame } from "./frame.js";
import { asId, askForId, offerAllRecords, showEnd, showFailure } from "./notices.js";
import { Run } from "./run.js";
import { drawScreen } from "./screens.js";

/**
 * An id that was typed goes into the address, so that a reload finds the run.
 * @param {Frame} frame
 * @param {URLSearchParams} query
 * @param {string | null} otherwise The id to use if the address has none.
 * @returns {Promise<Person>}
 */
export async function identify(frame, query, otherwise) {
  let participant = asId(query.get(STUDY.id_parameter)) ?? asId(query.get("participant")) ?? otherwise;
  if (participant === null) {
    participant = await askForId(frame);
    const address = new URL(location.href);
    address.searchParams.set("participant", participant);
    history.replaceState(null, "", address);
  }
  const given = ["STUDY_ID", "SESSION_ID"].map((name) => [name, asId(query.get(name))]);
  const recruitment = Object.fromEntries(given.filter(([, id]) => id));
  return { participant, session: asId(query.get("session")), recruitment };
}

/**
 * The input that ends the screen, and its time. Nothing counts before the frame that shows the screen.
 * @param {Frame} frame
 * @param {Run} run
 * @param {AbortSignal} over
 * @returns {Promise<[Input, number]>}
 */
function inputOnScreen(frame, run, over) {
  const { screen } = run.step;
  return new Promise((resolve) => {
    let shown = Infinity;
    const timer = drawScreen(frame, screen, run.clock(), (input, event) => {
      if (screen.wait_ms === null && event.timeStamp >= shown) resolve([input, run.clock(event.timeStamp)]);
    });
    requestAnimationFrame(() => {
      shown = performance.now();
      // After a reload, the screen's clock goes on from where it stood.
      run.onset ??= run.clock(shown);
      const onset = run.onset;
      /** @param {"next" | "timeout"} input */
      const end = (input) => resolve([{ input }, run.clock()]);
      if (screen.wait_ms !== null) setTimeout(end, screen.wait_ms, "next");
      if (screen.stage !== "turn") return;
      timer?.run(
        () => run.clock() - onset,
        () => end("timeout"),
        over,
      );
    });
  });
}

/**
 * Plays to the end of the study, or of that block.
 * @param {Frame} frame
 * @param {Run} run
 * @param {number} lastBlock From 1, in this person's order.
 */
export async function play(frame, run, lastBlock) {
  const playing = new AbortController();
  const { signal } = playing;
  const showConnection = () => {
    frame.notice.textContent = run.outbox?.isStuck ? words("offline") : "";
  };
  run.outbox?.addEventListener("change", showConnection, { signal });
  const failure = recordAbsences(run, signal);
  try {
    while (run.step.screen.stage !== "end" && run.step.screen.block_number <= lastBlock) {
      const screen = new AbortController();
      const [input, at] = await Promise.race([inputOnScreen(frame, run, screen.signal), failure]).finally(() =>
        screen.abort(),
      );
      await run.act(input, at);
    }
  } finally {
    playing.abort();
  }
}

/**
 * Records how long the page was out of focus. It settles only if that fails.
 * @param {Run} run
 * @param {AbortSignal} signal
 * @returns {Promise<never>}
 */
function recordAbsences(run, signal) {
  return new Promise((_, reject) => {
    /** @type {number | null} */
    let left = null;
    const leave = () => {
      left ??= run.clock();
    };
    const comeBack = () => {
      if (left !== null) run.act({ input: "away", away_ms: Math.round(run.clock() - left) }, run.clock()).catch(reject);
      left = null;
    };
    addEventListener("blur", leave, { signal });
    addEventListener("focus", comeBack, { signal });
    document.addEventListener("visibilitychange", () => (document.hidden ? leave() : comeBack()), { signal });
  });
}

/**
 * The study as a page of its own.
 * @param {URLSearchParams} query
 * @param {string | null} otherwise The id to use if the address has none.
 * @param {Route} route
 */
export async function runWholePage(query, otherwise, route) {
  document.title = words("title");
  const frame = new Frame(document.body);
  /** @type {Run | undefined} */
  let run;
  try {
    if (query.has("download")) return await offerAllRecords(frame);
    run = await Run.open(await identify(frame, query, otherwise), route);
    await play(frame, run, Infinity);
    showEnd(frame, run, route);
  } catch (error) {
    showFailure(frame, error, run);
  }
}
