// The page that runs from the disk, or through `planfit task serve`.

import { runWholePage } from "./task.js";

const ANSWER_WITHIN_MS = 20_000;

/** @param {string} lines */
async function post(lines) {
  const response = await fetch("records", {
    method: "POST",
    headers: { "Content-Type": "application/x-ndjson" },
    body: lines,
    signal: AbortSignal.timeout(ANSWER_WITHIN_MS),
  });
  // A proxy or a host of plain files may answer 200 and save nothing.
  const answer = await response.text();
  if (answer !== `saved ${lines.split("\n").length - 1}`) throw new Error(answer);
}

const isServed = location.protocol.startsWith("http");
runWholePage(new URLSearchParams(location.search), null, isServed ? { send: post, isShared: true } : {});
