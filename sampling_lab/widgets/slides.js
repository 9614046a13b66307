// Presents a notebook as slides. Prose and code are rendered again, so that no key can edit them.
// Outputs are moved from the notebook, one slide at a time, so that widgets stay live.

const [SLIDE_WIDTH, SLIDE_HEIGHT, FOOTER_HEIGHT] = [1280, 720, 36];
const KEY_DIRECTIONS = { PageDown: 1, ArrowRight: 1, ArrowDown: 1, " ": 1, PageUp: -1, ArrowLeft: -1, ArrowUp: -1 };
const TEXT_INPUTS = "input:not([type=checkbox]), textarea, [contenteditable=true]";
const ARROW_INPUTS = `${TEXT_INPUTS}, select, .noUi-handle, .sl-picture`;
const SPACE_INPUTS = `${TEXT_INPUTS}, select, button, input, summary`;
const HIDDEN_SOURCE = /^(predict\(|question\(|explore\.|try_this\(|start_practice\(|plots\.|fig, )/;

const getSlideType = (cell) => cell.model.getMetadata("slideshow")?.slide_type;

// The cells of each slide. An output after a prediction starts a new slide.
function splitIntoSlides(cells) {
  const slides = [];
  let hasPrediction = false;
  for (const cell of cells) {
    if (["skip", "notes"].includes(getSlideType(cell))) continue;
    const isPrediction = cell.model.sharedModel.source.startsWith("predict(");
    const revealsAnswer = hasPrediction && cell.outputArea && !isPrediction;
    if (!slides.length || revealsAnswer || ["slide", "subslide"].includes(getSlideType(cell))) {
      slides.push([]);
      hasPrediction = false;
    }
    hasPrediction ||= isPrediction;
    slides.at(-1).push(cell);
  }
  return slides;
}

async function renderSource(cell, rendermime) {
  let text = cell.model.sharedModel.source;
  if (cell.outputArea) text = HIDDEN_SOURCE.test(text) ? "" : `~~~~python\n${text}\n~~~~`;
  const resolver = cell.renderer?.resolver; // resolves a Markdown cell's attachments
  const renderer = rendermime.clone({ resolver }).createRenderer("text/markdown");
  await renderer.renderModel(rendermime.createModel({ data: { "text/markdown": text } }));
  return renderer.node;
}

class Deck {
  constructor(notebook, slides, sources) {
    Object.assign(this, { notebook, slides, sources, movedOutputs: [], typedDigits: "" });
    this.dialog = document.createElement("dialog");
    this.dialog.className = "sl-deck jp-ThemedContainer";
    this.dialog.ariaLabel = "Slides";
    this.dialog.toggleAttribute("data-lm-suppress-shortcuts");
    this.dialog.toggleAttribute("data-jp-suppress-context-menu");
    this.dialog.innerHTML = `
      <div class="sl-slide" tabindex="-1"></div>
      <nav>
        <button aria-label="Back">‹</button><output></output><button aria-label="Forward">›</button>
        <button aria-label="Leave the slides">×</button>
      </nav>`;
    [this.slide, this.footer] = this.dialog.children;
    const [backButton, counter, forwardButton, closeButton] = this.footer.children;
    this.counter = counter;
    backButton.onclick = () => this.navigate(-1);
    forwardButton.onclick = () => this.navigate(1);
    closeButton.onclick = () => this.dialog.close();
    this.dialog.onclose = () => this.dispose();

    this.controller = new AbortController();
    const { signal } = this.controller;
    addEventListener("keydown", (event) => this.handleKey(event), { capture: true, signal });
    addEventListener("resize", () => this.fitSlide(1), { signal });
    this.resizeObserver = new ResizeObserver(() => requestAnimationFrame(() => this.fitSlide(this.zoom)));
    this.resizeObserver.observe(this.slide);
    document.body.append(this.dialog);
    this.dialog.showModal();
  }

  showSlide(index) {
    this.index = Math.max(0, Math.min(index, this.slides.length - 1));
    this.restoreOutputs();
    this.slide.replaceChildren();
    for (const cell of this.slides[this.index]) {
      const source = this.sources.get(cell).cloneNode(true);
      this.slide.append(source);
      // Formulas are typeset asynchronously, and change the slide's height.
      Promise.resolve(this.notebook.rendermime.latexTypesetter?.typeset(source)).then(() => this.fitSlide(1));
      if (!cell.outputArea) continue;
      const [outputs, placeholder] = [cell.outputArea.node, new Comment()];
      outputs.replaceWith(placeholder);
      this.slide.append(outputs);
      this.movedOutputs.push([outputs, placeholder]);
    }
    this.showStep(0);
    this.counter.textContent = `${this.index + 1} / ${this.slides.length}`;
    this.slide.focus();
    this.fitSlide(1);
  }

  // Display one "Try this" step with its answer folded. Returns whether the slide has that step.
  showStep(index) {
    const steps = [...this.slide.querySelectorAll(":not(.jupyter-widgets-disconnected) > .sl-steps .sl-step")];
    if (!steps[index] && index !== 0) return false;
    this.stepIndex = index;
    for (const step of steps) {
      step.classList.toggle("sl-current", step === steps[index]);
      step.querySelector("details").open = false;
    }
    return steps.length > 0;
  }

  restoreOutputs() {
    for (const [outputs, placeholder] of this.movedOutputs.splice(0)) placeholder.replaceWith(outputs);
  }

  // Unblank the screen, else unfold an answer, else change the step, else change the slide.
  navigate(direction) {
    const folded = [...this.slide.querySelectorAll("details:not([open])")].find((one) => one.checkVisibility());
    if (this.dialog.matches(".sl-blank")) this.dialog.classList.remove("sl-blank");
    else if (direction > 0 && folded) folded.open = true;
    else if (!this.showStep(this.stepIndex + direction) && this.slides[this.index + direction]) {
      this.showSlide(this.index + direction);
    }
    this.slide.focus();
    this.fitSlide(this.zoom);
  }

  // Scale the slide to the window, and reduce `zoom` until it fits. It does not increase again on
  // the same slide, so that a slider stays under the pointer as the caption changes.
  fitSlide(zoom) {
    const scale = Math.min(innerWidth / SLIDE_WIDTH, innerHeight / SLIDE_HEIGHT);
    const maxHeight = innerHeight / scale - FOOTER_HEIGHT;
    for (; zoom > 0.2; zoom -= 0.02) {
      this.slide.style.width = `${SLIDE_WIDTH / zoom}px`;
      const { offsetHeight, offsetWidth, scrollWidth } = this.slide;
      if (offsetHeight * zoom <= maxHeight && scrollWidth <= offsetWidth) break;
    }
    this.zoom = zoom;
    this.slide.style.left = `${(innerWidth - SLIDE_WIDTH * scale) / 2}px`;
    this.slide.style.scale = scale * zoom;
    this.footer.style.scale = scale;
  }

  handleKey(event) {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (key.startsWith("Arrow") && target.matches(ARROW_INPUTS)) return;
    if (key === " " && target.matches(SPACE_INPUTS)) return;
    if (!key.startsWith("Page") && target.matches(TEXT_INPUTS)) return;
    const digits = this.typedDigits;
    this.typedDigits = /^\d$/.test(key) ? digits + key : "";
    if (key in KEY_DIRECTIONS) this.navigate(KEY_DIRECTIONS[key]);
    else if (key === "Enter" && digits) this.showSlide(Number(digits) - 1);
    else if (["b", "B", "."].includes(key)) this.dialog.classList.toggle("sl-blank");
    else if (["s", "S"].includes(key)) this.slide.querySelector(".sl-current button")?.click();
    else if (key === "Escape") this.dialog.close();
    else if (key !== "F5") return; // a clicker's "play" button, which would reload the page
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  dispose() {
    this.controller.abort();
    this.resizeObserver.disconnect();
    this.restoreOutputs();
    this.dialog.remove();
    this.notebook.activeCellIndex = this.notebook.widgets.indexOf(this.slides[this.index][0]);
    this.notebook.scrollToItem(this.notebook.activeCellIndex, "start");
  }
}

async function presentNotebook(notebook) {
  const slides = splitIntoSlides(notebook.widgets);
  const renderEntry = async (cell) => [cell, await renderSource(cell, notebook.rendermime)];
  const sources = new Map(await Promise.all(slides.flat().map(renderEntry)));
  if (document.querySelector(".sl-deck")) return; // the button was clicked twice
  const activeIndex = slides.findIndex((cells) => cells.includes(notebook.activeCell));
  new Deck(notebook, slides, sources).showSlide(activeIndex);
}

// Add a Present button to the toolbar of the notebook `panel`, if it has slides.
function addPresentButton(panel) {
  if (!panel.content.widgets.some((cell) => getSlideType(cell) === "slide")) return;
  if (panel.toolbar.node.querySelector(".sl-present")) return;
  const button = document.createElement("button");
  button.className = "sl-present";
  button.textContent = "Present";
  button.onclick = () => presentNotebook(panel.content);
  panel.toolbar.node.querySelector(".jp-Toolbar-spacer")?.append(button);
}
