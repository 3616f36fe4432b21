// The plugin for jsPsych 8, as the global `jsPsychPlanfit`.

import { SQUARES } from "./board.js";
import { builtInEngine } from "./engine.js";
import { Frame } from "./frame.js";
import { asId, askForId, showFailure } from "./notices.js";
import { newWho, Run } from "./run.js";
import { identify, play } from "./task.js";

/** @typedef {{participant: unknown, last_block: number | null, save: Route["send"] | null}} Trial */

const { ParameterType } = jsPsychModule;

/** All trials of a timeline share one run. @type {Run | undefined} */
let sharedRun;

/**
 * @param {Step} step
 * @param {string[]} lines
 */
function trialData({ state, screen }, lines) {
  const records = lines.map((line) => JSON.parse(line));
  return {
    participant: state.who.participant,
    condition: records[0]?.condition ?? null,
    bonus: screen.bonus_cents / 100,
    planfit_records: records,
  };
}

/**
 * @param {TaskScreen} screen
 * @returns {Input}
 */
function anyInput(screen) {
  /** @type {<T>(list: T[]) => T} */
  const any = (list) => /** @type {(typeof list)[0]} */ (list[Math.floor(Math.random() * list.length)]);
  const block = STUDY.plan.blocks[screen.block];
  if (screen.stage === "question") return { input: "answer", answer: block?.questions[screen.trial - 1]?.right ?? 1 };
  if (screen.stage !== "turn") return { input: "next" };
  if (block?.kind === "ratings") return { input: "answer", answer: any([1, 2, 3, 4, 5, 6, 7]) };
  const marks = screen.board?.board.replaceAll("/", "");
  return { input: "square", square: any(screen.options ?? SQUARES.filter((_, at) => marks?.[at] === ".")) };
}

class PlanfitPlugin {
  static info = {
    name: "planfit",
    version: "1.0.0",
    parameters: {
      /** By default the id comes from the address, or the person is asked. */
      participant: { type: ParameterType.STRING, default: null },
      /** The trial ends after so many of the study's blocks, and a later trial goes on from there. */
      last_block: { type: ParameterType.INT, default: null },
      /** Gets new records as lines of text, and gets them again if its promise fails. */
      save: { type: ParameterType.FUNCTION, default: null },
    },
    data: {
      participant: { type: ParameterType.STRING },
      condition: { type: ParameterType.STRING },
      bonus: { type: ParameterType.FLOAT },
      planfit_records: { type: ParameterType.OBJECT, array: true },
    },
  };

  /**
   * @param {HTMLElement} display
   * @param {Trial} trial
   * @param {() => void} onLoad
   */
  async trial(display, { participant, last_block, save }, onLoad) {
    const frame = new Frame(display);
    frame.host.className = "planfit-plugin";
    onLoad();
    try {
      if (!sharedRun) {
        const query = new URLSearchParams(location.search);
        if (participant !== null) query.set(STUDY.id_parameter, asId(participant) ?? (await askForId(frame)));
        sharedRun = await Run.open(await identify(frame, query, null), save ? { send: save } : {});
      }
      await play(frame, sharedRun, last_block ?? Infinity);
      const lines = sharedRun.entries.map((entry) => entry.line);
      return trialData(sharedRun.step, lines);
    } catch (error) {
      showFailure(frame, error, sharedRun);
      // The timeline must not go on as if the task had been done.
      return new Promise(() => {});
    }
  }

  /**
   * Plays at random, without drawing or storing anything.
   * @param {Trial} trial
   * @param {unknown} _mode
   * @param {unknown} _options
   * @param {() => void} onLoad
   */
  async simulate({ participant, last_block }, _mode, _options, onLoad) {
    onLoad();
    const [engine, plan] = [await builtInEngine(), STUDY.plan];
    const who = newWho({ participant: asId(participant) ?? "simulated", session: null, recruitment: {} }, true);
    let step = engine({ start: { plan, who } });
    const lines = [...step.records];
    while (step.screen.stage !== "end" && step.screen.block_number <= (last_block ?? Infinity)) {
      const action = { ...anyInput(step.screen), onset_ms: step.state.at_ms, at_ms: step.state.at_ms + 500 };
      step = engine({ act: { plan, state: step.state, action } });
      lines.push(...step.records);
    }
    return trialData(step, lines);
  }
}

Object.assign(globalThis, { jsPsychPlanfit: PlanfitPlugin });
