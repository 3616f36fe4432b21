// Draws the screens of the blocks.

import { colourName, drawBoard, piece } from "./board.js";
import { actions, button, element, paragraphs, words } from "./dom.js";
import { allowSound, Timer } from "./timer.js";

/** @type {Partial<Record<Block["kind"], string>>} */
const COUNTERS = { quiz: "count_question", games: "count_game", puzzles: "count_puzzle" };
/** @type {Partial<Record<Block["kind"], string>>} */
const PROMPTS = { games: "your_turn", choices: "choose_move", ratings: "rate" };

/**
 * Gives the timer, if the screen has one.
 * @param {import("./frame.js").Frame} frame
 * @param {TaskScreen} screen
 * @param {number} now On the run's clock.
 * @param {Respond} respond
 */
export function drawScreen(frame, screen, now, respond) {
  const block = /** @type {Block} */ (STUDY.plan.blocks[screen.block]);
  frame.progress.value = screen.progress;
  frame.counter.textContent = screen.stage === "page" ? "" : counter(screen, block, now);
  if (screen.stage === "page") frame.show("reading", ...page(screen, block, respond));
  else if (screen.stage === "question") frame.show("reading", ...question(screen, block, respond));
  else return drawPlay(frame, screen, block, respond);
  return null;
}

/**
 * @param {TaskScreen} screen
 * @param {Block} block
 * @param {number} now
 */
function counter({ trial, trials, ends_ms }, block, now) {
  const key = trials === null ? "count_open" : block.practice ? "count_practice" : COUNTERS[block.kind];
  const count = words(key ?? "count_board", { number: trial, total: trials ?? "" });
  if (ends_ms === null) return count;
  return `${count} · ${words("minutes_left", { minutes: Math.max(Math.ceil((ends_ms - now) / 60_000), 0) })}`;
}

/** @param {Respond} respond */
function nextButton(respond) {
  return button(words("next"), "primary", (event) => respond({ input: "next" }, event));
}

/**
 * @param {TaskScreen & {stage: "page"}} screen
 * @param {Block} block
 * @param {Respond} respond
 */
function page(screen, block, respond) {
  const { title, text } = /** @type {Block["pages"][0]} */ (block.pages[screen.page]);
  const back = screen.page > 0 && button(words("back"), "plain", (event) => respond({ input: "back" }, event));
  return [
    element("div", { class: "prose" }, title && element("h1", {}, title), ...paragraphs(text)),
    screen.board && drawBoard(screen, null),
    actions(back, nextButton(respond)),
  ];
}

/**
 * @param {TaskScreen & {stage: "question"}} screen
 * @param {Block} block
 * @param {Respond} respond
 */
function question(screen, block, respond) {
  const { text, answers, hint } = /** @type {Block["questions"][0]} */ (block.questions[screen.trial - 1]);
  const buttons = answers.map((label, at) => answerButton(label, at + 1, screen.wrong, "wrong", respond));
  return [
    element("div", { class: "prose" }, element("h2", {}, text)),
    screen.board && drawBoard(screen, null),
    element("div", { class: "answers" }, ...buttons),
    screen.wrong !== null && element("p", { class: "hint" }, `${words("wrong_answer")} ${hint}`),
  ];
}

/**
 * @param {string} label
 * @param {number} answer
 * @param {number | null} given
 * @param {string} givenStyle
 * @param {Respond} respond
 */
function answerButton(label, answer, given, givenStyle, respond) {
  const style = answer === given ? `answer ${givenStyle}` : "answer";
  const made = button(label, style, (event) => respond({ input: "answer", answer }, event));
  made.setAttribute("aria-keyshortcuts", String(answer));
  return made;
}

/**
 * Every part keeps its height on all these screens, so that the board never moves.
 * @param {import("./frame.js").Frame} frame
 * @param {TaskScreen} screen
 * @param {Block} block
 * @param {Respond} respond
 */
function drawPlay(frame, screen, block, respond) {
  const [own, other] = screen.plays_x ? ["x", "o"] : ["o", "x"];
  const rival = ["games", "puzzles"].includes(block.kind) ? "computer" : "opponent";
  const timer = screen.limit_ms === null ? null : new Timer(screen.limit_ms);
  timer?.element.classList.toggle("idle", screen.stage !== "turn");
  if ("timed_out" in screen && screen.timed_out) timer?.show(0);
  const isRating = block.kind === "ratings";
  frame.show(
    `play ${screen.stage}`,
    element(
      "div",
      { class: "players" },
      player("you", own, screen.stage === "turn"),
      element("p", { class: "status" }, status(screen, block)),
      player(rival, other, screen.stage === "reply"),
    ),
    timer?.element,
    drawBoard(screen, isRating ? null : respond),
    element("div", { class: "below" }, ...below(screen, block, respond)),
  );
  return timer;
}

/**
 * @param {string} key
 * @param {string} mark
 * @param {boolean} isToMove
 */
function player(key, mark, isToMove) {
  const name = element("span", {}, element("strong", {}, words(key)), element("small", {}, colourName(mark)));
  return element("div", { class: isToMove ? "player moving" : "player" }, piece(mark), name);
}

/**
 * @param {TaskScreen} screen
 * @param {Block} block
 */
function status(screen, block) {
  if ("timed_out" in screen && screen.timed_out) return words("too_slow");
  if (screen.stage === "over") return words(screen.outcome);
  if (screen.stage === "ready") return words("limit", { seconds: (screen.limit_ms ?? 0) / 1000 });
  if (screen.stage === "reply") return words("computers_turn");
  return screen.stage === "turn" ? words(PROMPTS[block.kind] ?? "find_move") : "";
}

/**
 * @param {TaskScreen} screen
 * @param {Block} block
 * @param {Respond} respond
 */
function below(screen, block, respond) {
  if (screen.stage === "ready") {
    const start = button(words("start"), "primary", (event) => {
      allowSound();
      respond({ input: "next" }, event);
    });
    return [actions(start), block.kind === "games" && element("p", { class: "aside" }, words("limit_loses"))];
  }
  if (screen.stage === "over") {
    const isLostOnTime = screen.timed_out && screen.outcome === "loss";
    return [actions(nextButton(respond)), isLostOnTime && element("p", { class: "aside" }, words("loss"))];
  }
  if (block.kind !== "ratings") return [];
  const given = screen.stage === "answered" ? screen.rating : null;
  const buttons = [1, 2, 3, 4, 5, 6, 7].map((rating) => answerButton(String(rating), rating, given, "given", respond));
  const anchors = [1, 4, 7].map((rating) => element("span", {}, words(`rating_${rating}`)));
  return [element("div", { class: "scale" }, ...buttons), element("div", { class: "anchors" }, ...anchors)];
}
