// Lay out a figure's text at a readable size in a narrow picture, so that none of it overlaps.

const LABEL_FONT_PIXELS = 11.5;
const LINE_PIXELS = 12.5;
const LABEL_GAP_PIXELS = 4;
const MAX_SHIFT_LINES = 4;
const ANCHOR_FRACTIONS = { start: 0, middle: 0.5, end: 1 };
const AXIS_TEXT_COLOUR = "#000000"; // the labels of marks never use it
const measuringContext = new OffscreenCanvas(1, 1).getContext("2d");

function measureText(text, isBold) {
  measuringContext.font = `${isBold ? "bold " : ""}${LABEL_FONT_PIXELS}px system-ui, sans-serif`;
  return measuringContext.measureText(text).width;
}

// Remove the text elements from `shapes`, and return their contents and positions.
function extractLabels(shapes) {
  return [...shapes.querySelectorAll("text")].map((element) => {
    const read = (name) => element.getAttribute(name);
    const rotation = element.transform.baseVal[0];
    const { x, y } = new DOMPoint(Number(read("x")), Number(read("y"))).matrixTransform(
      rotation?.matrix,
    );
    element.remove();
    return {
      x,
      y,
      angle: rotation?.angle ?? 0,
      text: element.textContent,
      anchor: ANCHOR_FRACTIONS[read("text-anchor")],
      fill: read("fill"),
      isBold: read("font-weight") === "bold",
      isAxisText: read("fill") === AXIS_TEXT_COLOUR,
    };
  });
}

// Keep every nth number along each horizontal axis, with n as small as their widths allow.
function thinTickLabels(labels, size) {
  const isTick = ({ isAxisText, text }) => isAxisText && /^[−\d.,]+$/.test(text);
  const rows = Map.groupBy(labels.filter(isTick), ({ y }) => Math.round(y));
  const keptTicks = [...rows.values()].flatMap((row) => {
    const kept = [];
    const width = Math.max(...row.map(({ text }) => measureText(text)));
    for (const tick of row.toSorted((a, b) => a.x - b.x)) {
      const x = Math.min(tick.x, size.width - width / 2 - 1); // the last one is moved inwards
      if (!kept.length || x - kept.at(-1).x >= width + LABEL_GAP_PIXELS) kept.push(tick);
    }
    return kept.map((tick) => ({ ...tick, isTick: true }));
  });
  return [...keptTicks, ...labels.filter((label) => !isTick(label))];
}

function wrapText({ text, isBold }, maxWidth) {
  const lines = [];
  for (const word of text.split(" ")) {
    const extendedLine = `${lines.at(-1)} ${word}`;
    if (lines.length && measureText(extendedLine, isBold) <= maxWidth)
      lines[lines.length - 1] = extendedLine;
    else lines.push(word);
  }
  return lines;
}

// Return the nearest box for `label` that is inside `size` and overlaps none of `boxes`.
function findFreeBox(label, lines, boxes, size) {
  const width = Math.max(...lines.map((line) => measureText(line, label.isBold)));
  const height = lines.length * LINE_PIXELS;
  const left = Math.max(1, Math.min(label.x - label.anchor * width, size.width - width - 1));
  const top = label.y - LABEL_FONT_PIXELS + 2 - (label.isBold ? height - LINE_PIXELS : 0);
  const direction = label.isBold ? -1 : 1; // a title moves up first, and any other label down
  const overlaps = (a, b) =>
    a.left < b.left + b.width + LABEL_GAP_PIXELS &&
    b.left < a.left + a.width + LABEL_GAP_PIXELS &&
    a.top < b.top + b.height - 1.5 &&
    b.top < a.top + a.height - 1.5;
  for (let offset = 0; !label.isTick && offset <= MAX_SHIFT_LINES * LINE_PIXELS; offset += 2.5) {
    for (const sign of [direction, -direction]) {
      const box = { left, top: top + sign * offset, width, height };
      const isInside = box.top >= 0 && box.top + height <= size.height;
      if (isInside && !boxes.some((other) => overlaps(box, other))) return box;
    }
  }
  return { left, top, width, height };
}

function createLabelElement({ fill, isBold }, text, position) {
  const style = { fill, "font-size": LABEL_FONT_PIXELS, "font-weight": isBold ? "bold" : "normal" };
  return createSvgElement("text", { ...position, ...style }, text);
}

// Return text elements for `labels`. Those that are placed first are the least likely to move.
function layOutLabels(labels, size) {
  const titleRows = new Set(labels.filter(({ isBold }) => isBold).map(({ y }) => y));
  const getRank = (label) =>
    label.isAxisText ? 0 : label.isBold ? 2 : titleRows.has(label.y) ? 1 : 3;
  const boxes = [];
  return thinTickLabels(labels, size)
    .toSorted((a, b) => getRank(a) - getRank(b))
    .flatMap((label) => {
      if (label.angle) {
        const transform = `translate(${Math.max(LABEL_FONT_PIXELS - 2, label.x - 3)} ${label.y}) rotate(${label.angle})`;
        return createLabelElement(label, label.text, { transform, "text-anchor": "middle" });
      }
      const lines = wrapText(label, size.width - 2);
      const box = findFreeBox(label, lines, boxes, size);
      boxes.push(box);
      return lines.map((line, index) => {
        const y = box.top + LABEL_FONT_PIXELS - 2 + index * LINE_PIXELS;
        return createLabelElement(label, line, { x: box.left, y });
      });
    });
}
