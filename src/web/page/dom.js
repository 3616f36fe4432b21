// Elements and words. Strings only ever become text nodes or attribute values, never markup.

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {Child[]} children
 */
export function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...present(children));
  return made;
}

/** @param {Child[]} children */
export function present(children) {
  return children.flatMap((child) => child || []);
}

/**
 * @param {string} key One of the settings' `[text]`.
 * @param {Record<string, string | number>} blanks
 */
export function words(key, blanks = {}) {
  return (STUDY.text[key] ?? key).replace(/\{(\w+)\}/g, (blank, name) => String(blanks[name] ?? blank));
}

/** @param {string} text */
export function paragraphs(text) {
  return text.split(/\n\s*\n/).map((paragraph) => element("p", {}, paragraph));
}

/**
 * @param {string} label
 * @param {string} style
 * @param {(event: Event) => void} onPress
 */
export function button(label, style, onPress) {
  const made = element("button", { type: "button", class: style }, label);
  made.addEventListener("click", onPress);
  return made;
}

/** @param {Child[]} buttons */
export function actions(...buttons) {
  return element("div", { class: "actions" }, ...buttons);
}
