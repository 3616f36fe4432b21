// Stand-ins on loopback for the places that host the task.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { here } from "./program.js";

/** @typedef {import("./program.js").Lab} Lab */

/** @param {import("node:http").RequestListener} listener */
export async function listen(listener) {
  const server = createServer(listener).listen(0, "127.0.0.1").unref();
  await once(server, "listening");
  return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/`;
}

/**
 * Imports the archive as JATOS would, and keeps results in the layout of its export. Like JATOS, it opens a new
 * component result at each reload, and adds nothing between appended texts. Every fifth answer is lost.
 * @param {Lab} lab
 */
export async function jatosStandIn(lab) {
  execFileSync("python3", ["-m", "zipfile", "-e", "study/jatos.jzip", "imported"], { cwd: lab.folder });
  const { version, data } = JSON.parse(readFileSync(lab.path("imported/study.jas"), "utf8"));
  const [component] = data.componentList;
  assert.deepEqual([version, component.reloadable], ["3", true]);
  assert.ok(data.batchList[0].allowedWorkerTypes.includes("GeneralSingle"));
  assert.doesNotMatch(data.title, /</);

  const counts = { results: 0, appends: 0, ended: 0 };
  const result = () => lab.path("export/study_result_1", `comp-result_${counts.results}`);
  const url = await listen(async (request, response) => {
    if (request.url === "/jatos.js") return response.end(`(${jatosLibrary})()`);
    if (request.url === "/resultData") {
      appendFileSync(`${result()}/data.txt`, await text(request));
      response.statusCode = ++counts.appends % 5 === 0 ? 502 : 200;
    } else if (request.url === "/end") {
      counts.ended++;
    } else {
      counts.results++;
      mkdirSync(result(), { recursive: true });
      writeFileSync(`${result()}/data.txt`, "");
      writeFileSync(lab.path("export/metadata.json"), '{"data": [{"studyResults": []}]}');
      response.write(readFileSync(lab.path("imported", data.dirName, component.htmlFilePath)));
    }
    return response.end();
  });
  const exportResults = () =>
    execFileSync("python3", ["-m", "zipfile", "-c", "../results.zip", "metadata.json", "study_result_1"], {
      cwd: lab.path("export"),
    });
  return { url, counts, exportResults };
}

/** Runs in the page. */
function jatosLibrary() {
  /** @type {(path: string, body?: string) => PromiseLike<unknown>} */
  const post = (path, body) => fetch(path, { method: "POST", body }).then(({ ok }) => ok || Promise.reject("failed"));
  /** @type {typeof jatos} */
  const library = {
    studyResultId: 1,
    urlQueryParameters: Object.fromEntries(new URLSearchParams(location.search)),
    onLoad: (callback) => addEventListener("load", callback),
    appendResultData: (data) => post("resultData", data),
    endStudyWithoutRedirect: () => post("end"),
  };
  Object.assign(window, { jatos: library });
}

/**
 * An experiment in the real jsPsych. The task is split over two trials.
 * @param {Lab} lab
 */
export function jsPsychHost(lab) {
  const page = `<!DOCTYPE html><meta name="viewport" content="width=device-width, initial-scale=1">
    <link rel="icon" href="data:,"><link rel="stylesheet" href="jspsych.css">
    <script src="jspsych.js"></script><script src="jspsych-plugin.js"></script>
    <script>
      const on_finish = () => document.body.append(Object.assign(document.createElement("p"), { id: "timeline-over" }));
      var jsPsych = initJsPsych({ on_finish });
      var sent = "";
      const save = async (lines) => { sent += lines; };
      const timeline = [{ type: jsPsychPlanfit, last_block: 3, save }, { type: jsPsychPlanfit }];
      location.hash === "#simulate" ? jsPsych.simulate(timeline.slice(1)) : jsPsych.run(timeline);
    </script>`;
  /** @type {Record<string, string>} */
  const files = {
    "/jspsych.js": here("../node_modules/jspsych/dist/index.browser.js"),
    "/jspsych.css": here("../node_modules/jspsych/css/jspsych.css"),
    "/jspsych-plugin.js": lab.path("study/jspsych-plugin.js"),
  };
  return listen((request, response) => {
    const file = files[request.url ?? ""];
    response.end(file ? readFileSync(file) : page);
  });
}
