// What surrounds every screen. It lies in a shadow root, so a host page's styles do not reach it.

import { element, present, words } from "./dom.js";

export class Frame {
  counter = element("span", { class: "counter" });
  progress = element("progress", { max: "1", value: "0", "aria-label": words("progress") });
  main = element("main", { tabindex: "-1" });
  notice = element("p", { class: "notice", role: "status" });
  /** Screen readers hear only changes of an element that stays. */
  spoken = element("p", { class: "spoken", "aria-live": "polite" });

  /** @param {HTMLElement} parent */
  constructor(parent) {
    const header = element("header", {}, element("strong", {}, words("title")), this.counter, this.progress);
    const size = `--rows: ${STUDY.plan.rows}; --cols: ${STUDY.plan.cols}`;
    const attributes = { class: "task", dir: "auto", lang: STUDY.language, style: size };
    const task = element("div", attributes, header, this.main, this.notice, this.spoken);
    // A frame around some square would draw the eye of those who use no keyboard.
    task.addEventListener("pointerdown", () => task.classList.remove("keys"));
    task.addEventListener("keydown", (event) => {
      task.classList.add("keys");
      // A key that is held down must not answer the next screen too.
      if (event.repeat && ["Enter", " "].includes(event.key)) event.preventDefault();
    });
    this.main.addEventListener("keydown", (event) => {
      const shortcut = /^[1-9]$/.test(event.key) && this.main.querySelector(`[aria-keyshortcuts="${event.key}"]`);
      if (shortcut instanceof HTMLElement && !event.repeat) shortcut.click();
    });
    this.host = element("div", {});
    this.host.attachShadow({ mode: "open" }).append(element("style", {}, STYLE), task);
    parent.append(this.host);
  }

  /**
   * @param {string} style
   * @param {import("./dom.js").Child[]} children
   */
  show(style, ...children) {
    this.main.className = style;
    this.main.replaceChildren(...present(children));
    /** @type {(selector: string) => HTMLElement | null} */
    const find = (selector) => this.main.querySelector(selector);
    const first = find("input") ?? find(".primary") ?? find('.square[tabindex="0"]') ?? this.main;
    first.focus({ preventScroll: true });
    if (!style.includes("play") && this.host.getBoundingClientRect().top < 0) this.host.scrollIntoView();
    this.spoken.textContent = (find(".hint") ?? find(".status") ?? find(".prose"))?.textContent ?? "";
  }
}
