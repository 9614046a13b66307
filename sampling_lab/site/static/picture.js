// Display a figure's SVG. On a narrow screen its shapes are rescaled and its text is not.

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
const MAX_VERTICAL_SCALE = 1.25;
const MIN_VERTICAL_SCALE = 0.9;
const MAX_VIEWPORT_FRACTION = 0.52; // of the height, so that the controls fit below a picture
const MAX_PAIRED_COLUMN_POINTS = 175; // narrower columns are displayed two to a row
const TOP_PADDING_PIXELS = 8;
const BOTTOM_PADDING_PIXELS = 8;
const MARKER_SCALE = 1.35; // relative to the horizontal scale
const MAX_LINE_POINTS = 3;
const TICK_POINTS = 5;

function createSvgElement(tag, attributes, ...children) {
  const element = document.createElementNS(SVG_NAMESPACE, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

// A disc or a square is a zero-length line with caps, whose width is its size.
function scaleMarkers(root, scale) {
  for (const { style } of root.querySelectorAll("path[style*=stroke-linecap]")) {
    if (parseFloat(style.strokeWidth) > MAX_LINE_POINTS)
      style.strokeWidth = scale * parseFloat(style.strokeWidth);
  }
}

class Picture {
  #element;
  #geometry;
  #markup;
  #width;

  constructor(element) {
    this.#element = element;
    this.#geometry = JSON.parse(element.dataset.geometry);
    this.#markup = element.querySelector("svg").innerHTML;
    this.#resize();
    new ResizeObserver(() => requestAnimationFrame(() => this.#resize())).observe(element);
  }

  show(markup, description) {
    this.#markup = markup;
    this.#element.ariaLabel = description;
    this.#render();
  }

  // Return the position of a pointer event in the figure's own coordinates.
  locateEvent({ clientX, clientY }) {
    const matrix = this.#element.querySelector(".shapes").getScreenCTM().inverse();
    return new DOMPoint(clientX, clientY).matrixTransform(matrix);
  }

  #resize() {
    const width = this.#element.clientWidth;
    if (!width || width === this.#width) return;
    this.#width = width;
    this.#render();
  }

  #render() {
    const { width, height, columns } = this.#geometry;
    const shapes = createSvgElement("g", { class: "shapes" });
    shapes.innerHTML = this.#markup;
    const isNarrow = this.#width < width && Boolean(shapes.querySelector("text"));
    const labels = isNarrow ? extractLabels(shapes) : [];
    const documents = isNarrow
      ? columns.map((column) => this.#renderColumn(column, shapes, labels))
      : [createSvgElement("svg", { viewBox: `0 0 ${width} ${height}` }, shapes)];
    this.#element.classList.toggle("narrow", isNarrow);
    for (const previous of this.#element.querySelectorAll(":scope > svg")) previous.remove();
    this.#element.prepend(...documents);
  }

  // The margin that holds a column's axis labels keeps its width, and the panels take the rest.
  #renderColumn(column, shapes, labels) {
    const { columns, height, keepsAspect } = this.#geometry;
    const isOnlyColumn = columns.length === 1;
    const isPaired = columns.every(({ left, right }) => right - left < MAX_PAIRED_COLUMN_POINTS);
    const width = Math.floor(this.#width / (isPaired && !isOnlyColumn ? 2 : 1));
    const start = keepsAspect ? column.left : Math.max(column.left, column.panelLeft - TICK_POINTS);
    const margin = start - column.left;
    const xScale = (width - margin) / (column.right - start);
    const fittedScale = (MAX_VIEWPORT_FRACTION * innerHeight) / height;
    const yScale = keepsAspect
      ? xScale
      : Math.max(MIN_VERTICAL_SCALE, Math.min(MAX_VERTICAL_SCALE, fittedScale));
    const viewport = {
      x: margin,
      y: TOP_PADDING_PIXELS,
      width: width - margin,
      height: height * yScale,
      viewBox: `${start} 0 ${column.right - start} ${height}`,
      preserveAspectRatio: "none",
      style: isOnlyColumn ? "overflow: visible" : "",
    };
    const size = {
      width,
      height: Math.ceil(TOP_PADDING_PIXELS + viewport.height + BOTTOM_PADDING_PIXELS),
    };
    const ownLabels = labels
      .filter(({ x }) => isOnlyColumn || (column.left <= x && x < column.right))
      .map((label) => ({
        ...label,
        x: label.x < start ? label.x - column.left : margin + (label.x - start) * xScale,
        y: TOP_PADDING_PIXELS + label.y * yScale,
      }));
    const panels = createSvgElement(
      "svg",
      viewport,
      isOnlyColumn ? shapes : shapes.cloneNode(true),
    );
    scaleMarkers(panels, Math.min(1, MARKER_SCALE * xScale));
    return createSvgElement("svg", size, panels, ...layOutLabels(ownLabels, size));
  }
}
