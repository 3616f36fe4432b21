// The board: its pieces and marks, and moving over it with the keyboard.

import { element, words } from "./dom.js";

const { rows: ROWS, cols: COLS } = STUDY.plan;
/** Along the rows from the top left, as a board's text has them. */
export const SQUARES = Array.from(
  { length: ROWS * COLS },
  (_, at) => `${String.fromCharCode(97 + (at % COLS))}${ROWS - Math.floor(at / COLS)}`,
);
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** The square that has the keyboard. It stays from one screen to the next. */
let cursor = Math.floor((ROWS - 1) / 2) * COLS + Math.floor(COLS / 2);

/** @param {string} mark `x` or `o` */
export function piece(mark) {
  return element("span", { class: `piece ${mark}` });
}

/** @param {string} mark */
export function colourName(mark) {
  return words(mark === "x" ? "black" : "white");
}

/**
 * @param {TaskScreen} screen
 * @param {Respond | null} respond Without it, the board is only a picture.
 */
export function drawBoard(screen, respond) {
  const marks = (screen.board?.board ?? "").replaceAll("/", "");
  const lastMoves = [screen.board?.last_x, screen.board?.last_o];
  const squares = SQUARES.map((name, at) => {
    const mark = marks.charAt(at);
    const [isEmpty, isLast, isOffered] = [mark === ".", lastMoves.includes(name), screen.options?.includes(name)];
    const isOpen = respond !== null && screen.stage === "turn" && isEmpty && isOffered !== false;
    const content = isEmpty ? words(isOffered ? "offered" : "empty") : colourName(mark);
    const styles = { square: true, open: isOpen, offered: isOffered, last: isLast };
    const square = element(
      "button",
      {
        type: "button",
        class: Object.entries(styles)
          .flatMap(([style, applies]) => (applies ? [style] : []))
          .join(" "),
        "data-square": name,
        "aria-label": [name, content, ...(isLast ? [words("last_move")] : [])].join(", "),
        "aria-disabled": String(!isOpen),
        tabindex: respond && at === cursor ? "0" : "-1",
      },
      !isEmpty && piece(mark),
    );
    square.addEventListener("focus", () => {
      cursor = at;
    });
    square.addEventListener("click", (event) => {
      // The second half of a double click was meant for the screen before.
      if (isOpen && event.detail < 2) respond({ input: "square", square: name }, event);
    });
    return square;
  });

  const style = `board plays-${screen.plays_x ? "x" : "o"}`;
  const board = element("div", { class: style, role: "group", "aria-label": words("board"), dir: "ltr" });
  board.append(...squares, ...screen.lines.map(winningLine));
  board.addEventListener("keydown", (event) => {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    const row = Math.min(Math.max(Math.floor(cursor / COLS) + arrow[0], 0), ROWS - 1);
    const col = Math.min(Math.max((cursor % COLS) + arrow[1], 0), COLS - 1);
    squares[row * COLS + col]?.focus();
  });
  return board;
}

/** @param {[string, string]} ends */
function winningLine(ends) {
  const namespace = "http://www.w3.org/2000/svg";
  const [picture, line] = [document.createElementNS(namespace, "svg"), document.createElementNS(namespace, "line")];
  picture.setAttribute("viewBox", `-0.5 -0.5 ${COLS} ${ROWS}`);
  picture.setAttribute("aria-hidden", "true");
  ends.forEach((name, end) => {
    line.setAttribute(`x${end + 1}`, String(SQUARES.indexOf(name) % COLS));
    line.setAttribute(`y${end + 1}`, String(Math.floor(SQUARES.indexOf(name) / COLS)));
  });
  picture.append(line, line.cloneNode());
  return picture;
}
