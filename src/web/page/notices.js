// The screens around the blocks: asking for the id, the end, and what to do when something is wrong.

import { actions, button, element, paragraphs, words } from "./dom.js";
import { asLines } from "./outbox.js";
import { Overtaken, Store } from "./store.js";

/** @typedef {import("./frame.js").Frame} Frame */

/** What analysis programs take for a missing value or a rounded number, and a link whose blank was not filled in. */
const NO_ID = /^(#?n\/a|<?na>?|nan|null|none|undefined|#.*[!?]|[+-]?[\d.,]+e\+\d+|\{\{.*\}\}|%.*%)$/i;

/**
 * Null unless the text can serve as an id.
 * @param {unknown} text
 */
export function asId(text) {
  const id = String(text ?? "")
    .replace(/[\u200b\ufeff]/g, "")
    .trim()
    .normalize();
  return id && id.length <= 100 && !NO_ID.test(id) && !/[\p{Cc}\p{Cs}]/u.test(id) ? id : null;
}

/**
 * @param {Frame} frame
 * @returns {Promise<string>}
 */
export function askForId(frame) {
  const field = element("input", { id: "id", autocomplete: "off", autocapitalize: "off", spellcheck: "false" });
  const hint = element("p", { class: "hint", role: "alert", hidden: "" }, words("bad_id"));
  const form = element(
    "form",
    { class: "prose" },
    element("h1", {}, words("title")),
    element("label", { for: "id" }, words("ask_id")),
    field,
    hint,
    actions(element("button", { class: "primary" }, words("start"))),
  );
  frame.show("reading", form);
  return new Promise((resolve) => {
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const id = asId(field.value);
      if (id) resolve(id);
      else hint.hidden = false;
    });
  });
}

/**
 * @param {Entry[]} entries
 * @param {() => void} [then]
 */
function downloadButton(entries, then) {
  return button(words("download"), "primary", () => {
    const file = new Blob([asLines(entries)], { type: "application/x-ndjson" });
    const name = `planfit-${entries[0]?.run}-${entries.length}.jsonl`;
    element("a", { href: URL.createObjectURL(file), download: name }).click();
    then?.();
  });
}

/**
 * For the researcher, after somebody has left early or without a connection.
 * @param {Frame} frame
 */
export async function offerAllRecords(frame) {
  const entries = await (await Store.open()).all("records");
  const count = element("p", { class: "prose" }, words("download_all", { number: entries.length }));
  frame.show("reading", count, actions(entries.length > 0 && downloadButton(entries)));
}

/**
 * The way back opens only once the records are saved.
 * @param {Frame} frame
 * @param {import("./run.js").Run} run
 * @param {Route} route
 */
export function showEnd(frame, run, route) {
  const { outbox, step } = run;
  const hasBonus = Object.values(STUDY.plan.bonus).some((cents) => cents > 0);
  const address = STUDY.return_url?.replaceAll("{id}", encodeURIComponent(step.state.who.participant));
  let [isDownloaded, shown] = [false, ""];
  const draw = () => {
    const isSaved = outbox?.waiting.length === 0;
    const key = !outbox ? "please_download" : isSaved ? "saved" : outbox.isStuck ? "not_saved" : "saving";
    if (key === shown && outbox) return;
    shown = key;
    if (isSaved) route.finish?.();
    const onDownload = () => {
      isDownloaded = true;
      draw();
    };
    const mayLeave = outbox ? isSaved : isDownloaded;
    frame.show(
      "reading end",
      element(
        "div",
        { class: "prose" },
        element("h1", {}, words("end_title")),
        ...paragraphs(words("end")),
        hasBonus && element("p", {}, words("bonus", { amount: (step.screen.bonus_cents / 100).toFixed(2) })),
        element("p", { class: `saving ${key}` }, words(key)),
      ),
      actions(
        !isSaved && key !== "saving" && downloadButton(run.entries, onDownload),
        mayLeave && address && element("a", { class: "primary", href: address }, words("return")),
      ),
    );
  };
  frame.progress.value = 1;
  frame.counter.textContent = "";
  frame.notice.hidden = true;
  outbox?.addEventListener("change", draw);
  draw();
}

/**
 * @param {Frame} frame
 * @param {unknown} error
 * @param {import("./run.js").Run} [run]
 */
export function showFailure(frame, error, run) {
  const isOvertaken = error instanceof Overtaken;
  if (!isOvertaken) console.error(error);
  frame.show(
    "reading failure",
    element("div", { class: "prose" }, ...paragraphs(words(isOvertaken ? "other_window" : "broken"))),
    actions(
      button(words("continue_here"), isOvertaken ? "primary" : "plain", () => location.reload()),
      !isOvertaken && run && downloadButton(run.entries),
    ),
  );
}
