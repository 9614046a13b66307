// Let the reader draw a histogram, and compare it with the answer that recording/sketch.py records.

const BAR_WIDTH_FRACTION = 0.9;
const KEY_HEIGHT_STEP = 0.1;
const MAX_WIDTH_RATIO = 1.6;
const MIN_WIDTH_RATIO = 0.55;

class Sketch {
  #root;
  #picture;
  #data;
  #heights; // from 0 to 1
  #isRevealed;
  #selectedBar = null;

  constructor(root, picture) {
    this.#root = root;
    this.#picture = picture;
    loadCardData(root, "The sketch", (data) => this.#initialize(data));
  }

  #initialize(data) {
    this.#data = data;
    const { heights, isRevealed } = loadRecord("sketches", this.#root.dataset.name);
    this.#heights = this.#data.barCentres.map((_, index) => Number(heights?.[index]) || 0);
    this.#isRevealed = Boolean(isRevealed);
    this.#addListeners();
    this.#render();
  }

  #addListeners() {
    const element = this.#root.querySelector(".picture");
    const surface = createElement("div", { className: "drawing-surface" });
    element.append(surface);
    element.tabIndex = 0;
    element.onkeydown = (event) => this.#applyKey(event);
    let previous = null;
    surface.onpointerdown = surface.onpointermove = (event) => {
      if (event.type === "pointerdown") surface.setPointerCapture(event.pointerId);
      else if (!previous) return;
      const current = this.#locateBar(event);
      this.#drawStroke(previous ?? current, current);
      previous = current;
    };
    surface.onpointerup = surface.onpointercancel = () => {
      previous = null;
      this.#save();
    };
    this.#root.querySelector(".reveal").onclick = () => {
      this.#isRevealed = this.#heights.some(Boolean);
      this.#root.querySelector(".notice").textContent = this.#isRevealed
        ? ""
        : "Draw your sketch first.";
      this.#save();
    };
    this.#root.querySelector(".reset").onclick = () => {
      this.#heights.fill(0);
      this.#isRevealed = false;
      this.#save();
    };
  }

  #locateBar(event) {
    const { barCentres, baseline, fullHeight } = this.#data;
    const { x, y } = this.#picture.locateEvent(event);
    const distances = barCentres.map((centre) => Math.abs(centre - x));
    return {
      index: distances.indexOf(Math.min(...distances)),
      height: (baseline - y) / fullHeight,
    };
  }

  #drawStroke(start, end) {
    const barCount = Math.abs(end.index - start.index);
    for (let offset = 0; offset <= barCount; offset++) {
      const fraction = barCount ? offset / barCount : 1;
      const index = start.index + offset * Math.sign(end.index - start.index);
      this.#setHeight(index, start.height + fraction * (end.height - start.height));
    }
    this.#selectedBar = null;
    this.#render();
  }

  #applyKey(event) {
    const direction = { ArrowLeft: -1, ArrowRight: 1, ArrowDown: -1, ArrowUp: 1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    const index = (this.#selectedBar ??= Math.floor(this.#heights.length / 2));
    if (event.key === "ArrowLeft" || event.key === "ArrowRight") {
      this.#selectedBar = Math.max(0, Math.min(index + direction, this.#heights.length - 1));
    } else {
      this.#setHeight(index, this.#heights[index] + direction * KEY_HEIGHT_STEP);
    }
    this.#save();
  }

  #setHeight(index, height) {
    this.#heights[index] = Math.round(100 * Math.max(0, Math.min(height, 1))) / 100;
    this.#root.querySelector(".notice").replaceChildren();
  }

  #save() {
    const record = { heights: this.#heights, isRevealed: this.#isRevealed };
    saveRecord("sketches", this.#root.dataset.name, record);
    this.#render();
  }

  #render() {
    const data = this.#data;
    const peak = Math.max(...this.#heights);
    let [background, caption] = [data.emptyPicture, data.emptyCaption];
    if (peak && this.#isRevealed) {
      const index = Math.max(0, Math.round(peak * data.revealedPictures.length) - 1);
      background = data.revealedPictures[index];
      caption = `${data.revealedCaption} Now compare your sketch. ${this.#compareWithAnswer(peak)}`;
    } else if (peak) {
      [background, caption] = [data.drawingPicture, "Press Reveal when your sketch is ready."];
    }
    this.#picture.show(this.#drawBars() + background, caption);
    this.#root.querySelector(".caption").textContent = caption;
  }

  #drawBars() {
    const { barCentres, baseline, fullHeight, colour } = this.#data;
    const width = BAR_WIDTH_FRACTION * (barCentres[1] - barCentres[0]);
    const bars = barCentres.map(
      (x, index) =>
        `M${x - width / 2} ${baseline}v${-fullHeight * this.#heights[index]}h${width}V${baseline}z`,
    );
    const cursor = `<path d="M${barCentres[this.#selectedBar]} ${baseline - 12}l6 10h-12z"/>`;
    return `<path d="${bars.join("")}" fill="${colour}"/>${this.#selectedBar === null ? "" : cursor}`;
  }

  // Compare the ranges in which the sketch and the answer reach half of their peaks.
  #compareWithAnswer(peak) {
    const { barCentres, answerRange, feedback } = this.#data;
    const spacing = barCentres[1] - barCentres[0];
    const tallBars = [...this.#heights.keys()].filter((index) => this.#heights[index] >= peak / 2);
    const [first, last] = [tallBars[0], tallBars.at(-1)];
    const middle = (barCentres[first] + barCentres[last]) / 2;
    const widthRatio = ((last - first + 1) * spacing) / (answerRange[1] - answerRange[0]);
    const faults = {
      TOO_LOW: middle < answerRange[0],
      TOO_HIGH: middle > answerRange[1],
      TOO_WIDE: widthRatio > MAX_WIDTH_RATIO,
      TOO_NARROW: widthRatio < MIN_WIDTH_RATIO,
      SEVERAL_PEAKS: tallBars.length <= last - first,
    };
    const messages = Object.keys(faults)
      .filter((name) => faults[name])
      .map((name) => feedback[name]);
    return messages.join(" ") || feedback.NONE;
  }
}
