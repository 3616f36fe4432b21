// A scripted participant, who knows only what the page shows.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {"mouse" | "touch" | "keyboard"} Hand */

export const DESKTOP = { viewport: { width: 1280, height: 720 } };
export const PHONE = { viewport: { width: 360, height: 640 }, isMobile: true, hasTouch: true };

export function launch() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = folders.flatMap((folder) => ["chromium", "chromium-browser"].map((name) => join(folder, name)));
  const executablePath = paths.find((path) => existsSync(path));
  if (!executablePath) throw new Error("chromium is not on PATH");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Runs in the page. It waits for a screen that it has not described yet, and for the frame that shows it. */
async function describeNext() {
  for (;;) {
    const host = [...document.querySelectorAll("div")].find((own) => own.shadowRoot);
    const main = host?.shadowRoot?.querySelector("main");
    const first = main?.firstElementChild;
    await new Promise(requestAnimationFrame);
    if (document.querySelector("#timeline-over")) return null;
    if (!main || !first?.isConnected || first.hasAttribute("data-seen")) continue;
    first.setAttribute("data-seen", "");
    /** @type {(selector: string) => Element[]} */
    const all = (selector) => [...(host?.shadowRoot?.querySelectorAll(selector) ?? [])];
    /** @type {(selector: string) => string} */
    const text = (selector) => all(selector)[0]?.textContent ?? "";
    const mark = (/** @type {Element} */ square) => square.querySelector(".piece")?.classList[1] ?? ".";
    return {
      style: main.className,
      status: text(".status, h1, h2"),
      counter: text(".counter"),
      timer: text(".timer"),
      marks: all(".square").map(mark).join(""),
      own: all(".player .piece")[0]?.classList[1],
      open: all(".square").flatMap((square, at) => (square.matches(".open") ? [at] : [])),
      focus: all(".square").findIndex((square) => square.matches(":focus")),
      answers: all(".answer").length,
      wrong: all(".answer").findIndex((answer) => answer.matches(".wrong")) + 1,
      lines: all(".board svg").length,
      overflows: document.documentElement.scrollWidth > document.documentElement.clientWidth,
      boardTop: all(".board")[0]?.getBoundingClientRect().top,
    };
  }
}

/** @typedef {NonNullable<Awaited<ReturnType<typeof describeNext>>>} Sight */

/**
 * The square that does most for the lines of either side.
 * @param {Sight} sight
 */
function bestSquare({ marks, own, open }) {
  /** @param {number} at */
  const worth = (at) => {
    let sum = 0;
    for (const direction of [0, 1, 2, 3]) {
      const [down, right] = direction === 0 ? [0, 1] : [1, direction - 2];
      for (const back of [0, 1, 2, 3]) {
        const line = [0, 1, 2, 3].map((step) => {
          const [row, col] = [Math.floor(at / 9) + (step - back) * down, (at % 9) + (step - back) * right];
          return col >= 0 && col < 9 ? marks[9 * row + col] : undefined;
        });
        const pieces = line.filter((mark) => mark !== ".");
        if (pieces.includes(undefined) || new Set(pieces).size > 1) continue;
        sum += 10 ** pieces.length * (pieces[0] === own ? 2 : 1);
      }
    }
    return sum;
  };
  return open.reduce((best, at) => (worth(at) > worth(best) ? at : best));
}

export class Player {
  /** Each square that was pressed, in the form of a trial log. @type {string[]} */
  moves = [];
  /** @type {Sight[]} */
  sights = [];

  /**
   * @param {Page} page
   * @param {Hand} hand
   */
  constructor(page, hand) {
    this.page = page;
    this.hand = hand;
  }

  /** Null once jsPsych's timeline is over. */
  async look() {
    const sight = await this.page.evaluate(describeNext);
    if (sight) this.sights.push(sight);
    return sight;
  }

  /**
   * @param {string} selector
   * @param {string} key
   */
  async press(selector, key) {
    if (this.hand === "keyboard") return this.page.keyboard.press(key);
    const target = this.page.locator(selector).first();
    await (this.hand === "touch" ? target.tap({ force: true }) : target.click({ force: true }));
  }

  /** @param {Sight} sight */
  async move(sight) {
    const at = bestSquare(sight);
    const name = `${"abcdefghi"[at % 9]}${4 - Math.floor(at / 9)}`;
    if (this.hand === "keyboard") {
      const [down, right] = [Math.floor(at / 9) - Math.floor(sight.focus / 9), (at % 9) - (sight.focus % 9)];
      const keys = [
        ...Array(Math.abs(down)).fill(down > 0 ? "ArrowDown" : "ArrowUp"),
        ...Array(Math.abs(right)).fill(right > 0 ? "ArrowRight" : "ArrowLeft"),
      ];
      for (const key of keys) await this.page.keyboard.press(key);
    }
    // Two quick taps on one spot are a double tap, which makes no move.
    if (this.hand === "touch" && this.sights.at(-2)?.style === "reading") await setTimeout(600);
    await this.press(`[data-square=${name}]`, "Enter");
    this.moves.push(`${sight.marks.match(/.{9}/g)?.join("/")} ${name}`);
  }

  /**
   * It tries a quiz's answers in order, and lets a limit of a second or less run out.
   * @param {Sight} sight
   */
  async respond(sight) {
    if (/reply|answered/.test(sight.style) || (sight.style === "play turn" && /^[01] s/.test(sight.timer))) return;
    if (sight.open.length > 0) return this.move(sight);
    if (sight.answers === 0) return this.press(".primary", "Enter");
    const answer = String(sight.wrong + 1);
    return this.press(`[aria-keyshortcuts="${answer}"]`, answer);
  }

  /**
   * Stops at the end, or before a screen at which `stops` says so. Gives that screen.
   * @param {(sight: Sight) => unknown} stops
   */
  async play(stops = () => false) {
    for (let sight = await this.look(); sight; sight = await this.look()) {
      if (sight.style.includes("failure")) throw new Error("the page has failed");
      if ((await stops(sight)) || sight.style.includes("end")) return sight;
      await this.respond(sight);
    }
    return null;
  }
}
