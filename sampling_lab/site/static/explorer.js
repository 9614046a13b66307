// Connect an explorer's controls, buttons and steps to its recorded frames.
//
// The labels, the picture and the caption are only ever written together, from one frame.

const SWEEP_MILLISECONDS = 110;
const SHORT_DELAY_MILLISECONDS = 350;
const READING_DELAY_MILLISECONDS = 1_500;

class Explorer {
  #root;
  #picture;
  #notice;
  #recording;
  #frame; // the frame that was requested last
  #displayedFrame;
  #task = new AbortController();

  constructor(root, picture) {
    this.#root = root;
    this.#picture = picture;
    this.#notice = root.querySelector(".notice");
    root.querySelector("form").oninput = ({ target }) => {
      const [index, position] = [target.dataset.dimension, getControlPosition(target)];
      this.#start((signal) => {
        const stop = this.#recording.dimensions[index].selectable[position];
        return this.#setStops({ [index]: stop }, signal);
      });
    };
    for (const button of root.querySelectorAll(".buttons button")) {
      button.onclick = () => this.#start((signal) => this.#press(button.textContent, signal));
    }
    for (const [index, button] of root.querySelectorAll(".steps button").entries()) {
      button.onclick = () => this.#start((signal) => this.#playStep(index, signal));
    }
    const preload = () =>
      this.#loadRecording().then(
        () => this.#recording.prefetchNeighbours(this.#frame),
        () => {}, // reported if the reader then uses a control
      );
    for (const type of ["pointerenter", "focusin"])
      root.addEventListener(type, preload, { once: true });
  }

  async #loadRecording() {
    const index = await loadData(this.#root.dataset.url);
    this.#recording ??= new Recording(index);
    this.#frame ??= index.initialFrame;
    this.#displayedFrame ??= index.initialFrame;
  }

  // Run `task(signal)` in place of the current one.
  async #start(task) {
    this.#task.abort();
    const { signal } = (this.#task = new AbortController());
    this.#notice.replaceChildren();
    this.#root.ariaBusy = "true";
    this.#root.classList.add("loading");
    try {
      if (!this.#recording) await this.#loadRecording();
      signal.throwIfAborted();
      await task(signal);
    } catch (error) {
      if (signal.aborted) return;
      this.#frame = this.#displayedFrame;
      if (this.#recording) this.#showControls();
      else this.#root.querySelector("form").reset();
      reportLoadError(error, this.#notice, "The next picture", () => this.#start(task));
    }
    this.#root.ariaBusy = "false";
    this.#root.classList.remove("loading");
  }

  // Display `frame`, or the frame of an animation that ends there.
  async #display(frame, signal, animationFrame = frame) {
    this.#frame = frame;
    this.#root.classList.add("loading");
    const { markup, caption, report } = await this.#recording.loadFrame(animationFrame);
    signal.throwIfAborted();
    this.#root.classList.remove("loading");
    this.#displayedFrame = frame;
    this.#picture.show(markup, caption);
    this.#root.querySelector(".caption").textContent = caption;
    if (report) this.#root.querySelector(".report").innerHTML = report;
    else this.#root.querySelector(".report")?.replaceChildren();
    this.#showControls();
    if (animationFrame === frame) this.#recording.prefetchNeighbours(frame);
  }

  #showControls() {
    const { dimensions, points } = this.#recording;
    for (const control of this.#root.querySelectorAll("[data-dimension]")) {
      const index = control.dataset.dimension;
      showStop(control, dimensions[index], points[this.#displayedFrame][index]);
    }
  }

  async #setStops(stops, signal) {
    const recording = this.#recording;
    const point = recording.changeStops(this.#frame, stops);
    const frame = recording.findFrame(point, stops);
    await this.#display(frame, signal);
    const changes = recording.dimensions.flatMap(({ label, kind, stops: labels }, index) => {
      const stop = recording.points[frame][index];
      const isDisplayed = label && labels[stop] && labels[point[index]];
      return isDisplayed && kind !== "selection" && stop !== point[index]
        ? `${label} is now ${labels[stop]}`
        : [];
    });
    if (changes.length) {
      this.#notice.textContent = `That combination is not recorded, so ${changes.join(", and ")}.`;
    }
  }

  #press(name, signal) {
    const { set = {}, increment, sweep, targets, command } = this.#recording.buttons[name];
    if (command === "reset") return this.#display(this.#recording.initialFrame, signal);
    if (targets) return this.#display(targets[this.#frame], signal);
    if (increment) return this.#addCount(increment, set, signal);
    if (sweep) return this.#sweep(...sweep, set, signal);
    return this.#setStops(set, signal);
  }

  // The draws never loop, because a short cycle would teach a wrong rate.
  async #addCount(increment, stops, signal) {
    const recording = this.#recording;
    const point = recording.changeStops(this.#frame, stops);
    const count = recording.getCount(point);
    const frames = recording.listFramesAlong(point, recording.countDimension);
    const getExcess = (frame) => recording.getCount(recording.points[frame]) - count - increment;
    const [frame] = frames
      .filter((candidate) => getExcess(candidate) > -increment)
      .toSorted((a, b) => Math.abs(getExcess(a)) - Math.abs(getExcess(b)));
    if (frame === undefined) return this.#reportLastDraw(frames, point);
    if (increment === 1) await this.#animate(frame, signal);
    await this.#display(frame, signal);
    if (getExcess(frame))
      this.#notice.textContent = "This is the nearest recorded number of draws.";
  }

  #reportLastDraw(frames, point) {
    const { countDimension, dimensions } = this.#recording;
    const { length } = dimensions[countDimension].stops;
    const advice =
      point[countDimension] < length - 1
        ? `That is too few to show a rate. The initial settings have ${length}, and so has each ` +
          "step that uses this button. "
        : "";
    const restart = () => this.#start((signal) => this.#display(frames[0], signal));
    this.#notice.replaceChildren(
      `That was the last of the draws that are recorded at these settings. ${advice}`,
      createButton("Back to the first", restart, "minor"),
    );
  }

  async #animate(frame, signal) {
    const { animations, animationDelay } = this.#recording;
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    for (const animationFrame of animations[frame] ?? []) {
      await this.#display(frame, signal, animationFrame);
      await wait(animationDelay, signal);
    }
  }

  // Advance one dimension to the stop `end`, after restarting if nothing is left to collect.
  async #sweep(index, end, stops, signal) {
    const recording = this.#recording;
    const { dimensions, points, initialFrame } = recording;
    const swept = [...dimensions.keys()].filter(
      (k) => k === index || dimensions[k].source === index,
    );
    if (swept.some((k) => points[this.#frame][k] === end)) {
      stops = { ...stops, ...Object.fromEntries(swept.map((k) => [k, points[initialFrame][k]])) };
    }
    await this.#setStops(stops, signal);
    for (let stop = points[this.#frame][index]; stop !== end;) {
      stop += Math.sign(end - stop);
      const changes = { [index]: stop };
      const frame = recording.findFrame(recording.changeStops(this.#frame, changes), changes);
      await wait(SWEEP_MILLISECONDS, signal);
      await this.#animate(frame, signal);
      await this.#display(frame, signal);
    }
  }

  async #playStep(stepIndex, signal) {
    this.#root.scrollIntoView({ block: "start" });
    await this.#display(this.#recording.initialFrame, signal);
    let delay = SHORT_DELAY_MILLISECONDS;
    for (const { set, button, times, hasExpectation } of this.#recording.scripts[stepIndex]) {
      for (let repetition = 0; repetition < times; repetition++) {
        await wait(delay, signal);
        await (button ? this.#press(button, signal) : this.#setStops(set, signal));
        delay = SHORT_DELAY_MILLISECONDS;
      }
      if (hasExpectation) delay = READING_DELAY_MILLISECONDS;
    }
  }
}

async function wait(milliseconds, signal) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}
