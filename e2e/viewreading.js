// Reads the viewer's figures as a user sees them.

import assert from "node:assert/strict";

const FIGURE = /(?<![\w.])(?:[+−]?[<>≈]?\d[\d,.]*(?:%| [nµm]?s\b)?|new\b|gone\b)/g;
const UNITS = { ns: 1, µs: 1e3, ms: 1e6, s: 1e9 };

/** A figure that is written as a percentage. */
export const percent = (part, whole) => ({ percent: whole === 0 ? 0 : (100 * part) / whole });

/** Reports whether a figure is right to its last digit. */
function isRight(figure, wanted) {
  if (typeof wanted === "string") return figure === wanted;
  const [, sign, mark, digits, unit] = figure.match(/^([+−]?)([<>≈]?)([\d,.]+) ?(.*)$/) ?? [];
  if (!digits || (unit === "%") !== (typeof wanted === "object")) return false;
  const size = (UNITS[unit] ?? 1) * (sign === "−" ? -1 : 1);
  const lastDigit = mark ? 0.2 : 10 ** -(digits.split(".")[1]?.length ?? 0);
  return Math.abs(Number(digits.replaceAll(",", "")) - (wanted.percent ?? wanted) / size) <= 0.5001 * lastDigit;
}

/** Requires a text to have just these figures: numbers, percentages, "new" or "gone". */
export function assertFigures(text, wanted) {
  const figures = text.match(FIGURE) ?? [];
  const areRight = figures.length === wanted.length && figures.every((figure, i) => isRight(figure, wanted[i]));
  assert.ok(areRight, `"${text}" should have the figures ${JSON.stringify(wanted)}`);
}

/** Runs in the page, before its own script. It notes the boxes that each canvas is painted with. */
export function addProbes() {
  const { scale, fillRect } = CanvasRenderingContext2D.prototype;
  Object.assign(CanvasRenderingContext2D.prototype, {
    scale(...factors) {
      this.canvas.boxes = [];
      scale.apply(this, factors);
    },
    fillRect(x, y, width, height) {
      this.canvas.boxes.push({ x, y, width });
      fillRect.call(this, x, y, width, height);
    },
  });
  window.wordsOf = (node) =>
    node.nodeType === Node.TEXT_NODE ? node.data : [...node.childNodes].map(wordsOf).join(" ");
}

/** Waits until nothing is on its way. */
export function settled(page) {
  return page.waitForFunction(() => !document.querySelector(".notice.loading, .stale, [aria-busy=true]"));
}

export const textsOf = (page, selector) => page.$$eval(selector, (all) => all.map(wordsOf));

/** Points at each box of a flame graph. Returns its path from the root, its width, and its tooltip's rows. */
export function boxesOf(page, label) {
  return page.$eval(
    `.flame[aria-label="${label}"] canvas`,
    async (canvas, rising) => {
      const { left, top } = canvas.getBoundingClientRect();
      const found = [];
      for (const { x, y, width } of canvas.boxes.toSorted((a, b) => (rising ? b.y - a.y : a.y - b.y))) {
        const middle = Math.round(x + width / 2 - 0.5);
        canvas.dispatchEvent(new PointerEvent("mousemove", { clientX: left + middle, clientY: top + y + 10 }));
        await Promise.resolve(); // Preact renders in a microtask.
        const name = document.querySelector(".tooltip .name")?.textContent;
        const rows = [...document.querySelectorAll(".tooltip tr:has([scope=row])")].map(wordsOf);
        const parent = found.findLast((box) => box.y !== y && box.x <= middle && middle <= box.x + box.width);
        if (name && width >= 2) found.push({ x, y, width, rows, path: [...(parent?.path ?? []), name] });
      }
      canvas.dispatchEvent(new MouseEvent("mouseleave"));
      return found;
    },
    label === "Callers",
  );
}

/** Scrolls through the table of functions, and returns each row's name and figures. */
export function rowsOf(page) {
  return page.$eval(".table", async (table) => {
    const rows = [];
    for (let top = 0; top < table.scrollHeight; top += table.clientHeight) {
      table.scrollTop = top;
      table.dispatchEvent(new Event("scroll"));
      await Promise.resolve();
      for (const row of table.querySelectorAll("tbody tr")) {
        rows[row.ariaRowIndex - 2] = { name: row.cells[0].title, text: wordsOf(row) };
      }
    }
    return rows;
  });
}

export function graphOf(page) {
  return page.$eval(".graph", (graph) => {
    const nodes = [...graph.querySelectorAll(".node")].map((node) => ({
      name: node.querySelector(".title").textContent,
      text: wordsOf(node),
      selected: node.classList.contains("selected"),
    }));
    const calls = [...graph.querySelectorAll(".call")].map((call) => ({
      caller: nodes[call.dataset.caller].name,
      callee: nodes[call.dataset.callee].name,
      dashed: call.querySelector("[stroke-dasharray]") !== null,
      text: wordsOf(call),
    }));
    return { nodes, calls };
  });
}

export function linesOf(page) {
  return page.$$eval(".listing .line:not(.head, :has(.remark))", (lines) =>
    lines.map((line) => ({
      number: Number(line.querySelector(".place").textContent),
      text: [...line.querySelectorAll(".figure")].map(wordsOf).join(" "),
    })),
  );
}
