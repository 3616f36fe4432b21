// The committed module does what the native code does. If this fails, run engine/build.sh.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { loadEngine } from "../page/engine.js";
import { here, Lab } from "./program.js";

const bytes = readFileSync(here("../built_in/engine.wasm"));
const engine = await loadEngine(bytes);
const PEOPLE = process.env.PEOPLE ?? "3";

/**
 * What the person did to cause a record, if anything.
 * @param {import("./program.js").Line} record
 * @returns {Input | undefined}
 */
function inputOf({ event, move, choice, answer, rating }) {
  if (event === "next" || event === "reply") return { input: "next" };
  if (event === "timeout") return { input: "timeout" };
  if (move ?? choice) return { input: "square", square: String(move ?? choice) };
  return (answer ?? rating) ? { input: "answer", answer: Number(answer ?? rating) } : undefined;
}

/**
 * Gives simulated people's inputs to the module, which must then write their very records.
 * @param {Lab} lab
 * @param {import("node:test").TestContext} context
 */
function replay(lab, context) {
  lab.planfit("task", "simulate", "settings.toml", "--people", PEOPLE, "--out", "native");
  const page = readFileSync(lab.path("study/index.html"), "utf8");
  const { plan } = JSON.parse(page.match(/^const STUDY = (.*);$/m)?.[1] ?? "");
  const [native, replayed] = [lab.lines("native/data"), /** @type {string[]} */ ([])];
  /** @type {Step | undefined} */
  let step;
  for (const record of native.map((line) => JSON.parse(line))) {
    const input = inputOf(record);
    if (record.event === "start") {
      step = engine({ start: { plan, who: { session: null, ...record } } });
    } else if (input && step) {
      const action = { ...input, at_ms: record.at_ms, onset_ms: step.state.at_ms };
      step = engine({ act: { plan, state: step.state, action } });
    } else continue;
    for (const line of step.records) assert.equal(line, native[replayed.push(line) - 1]);
  }
  assert.equal(replayed.length, native.length);
  const replies = native.filter((line) => line.includes('"event":"reply"')).length;
  assert.ok(replies > 50);
  context.diagnostic(`${replies} moves of the computer`);
}

test("every kind of block, against the built-in ladder", (context) => {
  const lab = new Lab();
  const games = [1, 6, 12].map((level) => `kind = "games"\nname = "${level}"\nlevel = ${level}\ngames = 4`);
  const others = ["instructions", "quiz", "puzzles", "positions", "choices", "ratings"].map((it) => `kind = "${it}"`);
  const timed = 'kind = "games"\nminutes = 2\nseconds_per_move = [2, 3, 5]';
  const blocks = [...games, ...others, timed].map((block) => `[[block]]\ncounterbalance = true\n${block}\n`);
  lab.makeStudy(`conditions = ["a", "b"]\n[bonus]\nwin = 0.1\n${blocks.join("")}`);
  replay(lab, context);
});

for (const [model, board] of [
  ["extended", "4x9"],
  ["horizon", "4x9"],
  ["main", "8x8"],
]) {
  test(`the model ${model} on ${board}`, (context) => {
    const lab = new Lab();
    lab.makeStudy('[[block]]\nkind = "instructions"');
    lab.planfit("task", "simulate", "settings.toml", "--model", `${model}`, "--people", "4", "--out", "drawn");
    const rows = readFileSync(lab.path("drawn/params.csv"), "utf8").trimEnd().split("\n");
    writeFileSync(lab.path("ladder.csv"), rows.map((row, at) => `${at || "level"},${row}\n`).join(""));
    lab.makeStudy(`opponents = "ladder.csv"\nboard_size = "${board}"\n[[block]]\nkind = "games"\ngames = 8`);
    replay(lab, context);
  });
}

test("the module needs nothing from outside, and names no folder of its builder", () => {
  assert.deepEqual(WebAssembly.Module.imports(new WebAssembly.Module(bytes)), []);
  assert.doesNotMatch(bytes.toString("latin1"), /\/(home|root|Users|tmp)\/|registry\/src/);
});
