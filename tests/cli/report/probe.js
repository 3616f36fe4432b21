// @ts-check
// Looks at the page or figure in each frame, and leaves what it finds in the document as JSON.

/** @type {(a: DOMRect, b: DOMRect) => boolean} */
function overlap(a, b) {
  // A text's box reaches above and below its letters.
  const slack = 0.2 * Math.min(a.height, b.height, a.width, b.width);
  const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
  const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
  return across > slack && down > slack;
}

/** @type {(svg: SVGSVGElement) => string[]} */
function misplacedTexts(svg) {
  const frame = svg.getBoundingClientRect();
  const texts = [...svg.querySelectorAll("text")];
  const boxes = texts.map((text) => text.getBoundingClientRect());
  return boxes.flatMap((box, index) => {
    const { left, right, top, bottom } = box;
    const beyond = Math.max(frame.left - left, right - frame.right, frame.top - top, bottom - frame.bottom);
    const touched = texts.slice(0, index).filter((_, other) => overlap(box, boxes[other]));
    const faults = touched.map((other) => `overlaps "${other.textContent}"`);
    if (beyond > 1) faults.push("is cut off");
    return faults.map((fault) => `"${texts[index].textContent}" ${fault}`);
  });
}

/** Whether text has the widths for which the figures are laid out. @type {() => boolean} */
function hasFont() {
  const pen = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
  pen.font = "100px Helvetica, Arial, sans-serif";
  return Math.abs(pen.measureText("0000000000").width - 556) < 6;
}

addEventListener("load", () => {
  /**
   * @type {{hasFont: boolean, problems: string[], figures: Record<string, number[]>,
   *   texts: Record<string, string>}}
   */
  const found = { hasFont: hasFont(), problems: [], figures: {}, texts: {} };
  for (const frame of document.querySelectorAll("iframe")) {
    const page = /** @type {Document} */ (frame.contentDocument);
    const root = page.documentElement;
    page.querySelectorAll("details").forEach((details) => (details.open = true));
    const problems = found.hasFont ? [...page.querySelectorAll("svg")].flatMap(misplacedTexts) : [];
    for (const element of page.querySelectorAll("script, img, [src], [onerror], parsererror")) {
      problems.push(`it has a ${element.localName}`);
    }
    if (frame.name) {
      if (root.scrollWidth > root.clientWidth) problems.push("it scrolls sideways");
      const panels = [...page.querySelectorAll("figure")].map((figure) => figure.querySelector("svg"));
      const shown = panels.filter((svg) => (svg?.clientWidth ?? 0) > 100);
      (found.figures[frame.name] ??= []).push(shown.length);
      found.texts[frame.name] = page.body.textContent ?? "";
    } else if (root.localName !== "svg") {
      problems.push("it is no SVG");
    }
    const place = `${frame.getAttribute("src")} at ${frame.width}`;
    found.problems.push(...problems.map((problem) => `${place}: ${problem}`));
  }
  const result = Object.assign(document.createElement("script"), { type: "application/json", id: "found" });
  result.textContent = JSON.stringify(found).replaceAll("<", "\\u003c");
  document.body.append(result);
  console.error("the probe has run");
});
