// Reports pointer events, arrow keys and typed slider values to figure.py.

const ARROW_KEYS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"];
const MAX_STROKE_POINTS = 300;
const MIN_SWIPE_FRACTION = 0.03; // of the picture's width

function setTrait(model, name, value) {
  model.set(name, value);
  model.save_changes();
}

// The index of the control whose view is `element`, or -1.
async function findControlIndex(controls, element) {
  const viewLists = await Promise.all(controls.map(({ views }) => Promise.all(Object.values(views))));
  return viewLists.findIndex((views) => views.some((view) => view.el === element));
}

function addTouchRegions(picture, regions) {
  for (const region of regions) {
    const [left, bottom, width, height] = region.map((fraction) => `${100 * fraction}%`);
    const element = picture.appendChild(document.createElement("div"));
    element.className = "sl-touch-region";
    Object.assign(element.style, { left, bottom, width, height });
  }
}

function reportPictureInput(model, picture) {
  let stroke = null;
  let mayScroll = false;
  // While the kernel is busy only the latest `pointer` is kept, but every message arrives in order.
  const commitInput = (message) => {
    setTrait(model, "pointer", {}); // or a throttled movement would arrive after the message
    model.send(message);
  };
  const getPosition = (event) => {
    const bounds = picture.getBoundingClientRect();
    return [(event.clientX - bounds.left) / bounds.width, (bounds.bottom - event.clientY) / bounds.height];
  };
  const reportMove = (event) => {
    const position = getPosition(event);
    // The whole stroke is sent each time, so that a dropped update loses no points.
    if (stroke) stroke = [...stroke.slice(0, 1), ...stroke.slice(1).slice(-MAX_STROKE_POINTS), position];
    if (Math.abs(position[0] - stroke?.[0][0]) > MIN_SWIPE_FRACTION) mayScroll = false;
    if (!mayScroll) setTrait(model, "pointer", { points: stroke ?? [position], pressed: Boolean(stroke) });
  };
  picture.onpointerdown = (event) => {
    // Outside a touch region, a finger scrolls the page unless it moves sideways first.
    mayScroll = event.pointerType === "touch" && !event.target.matches(".sl-touch-region");
    picture.setPointerCapture(event.pointerId);
    stroke = [];
    reportMove(event);
  };
  picture.onpointermove = reportMove;
  picture.onpointerup = picture.onpointercancel = ({ type }) => {
    if (stroke && type === "pointerup") commitInput({ points: stroke, pressed: true });
    stroke = null;
    mayScroll = false;
  };
  picture.onkeydown = (event) => {
    if (!ARROW_KEYS.includes(event.key)) return;
    event.preventDefault();
    commitInput({ key: event.key.replace("Arrow", "").toLowerCase() });
  };
  picture.tabIndex = 0;
  picture.role = "application";
  addTouchRegions(picture, model.get("touch_regions"));
}

// ipywidgets ignores a number typed in a SelectionSlider's readout, and snaps it in other sliders.
function reportTypedValues(model, controls, signal) {
  let edit = null;
  const startEdit = async ({ target }) => {
    if (edit || !target.matches?.(".widget-readout")) return;
    const previousText = target.textContent;
    const control = await findControlIndex(controls, target.closest(".widget-slider"));
    if (control >= 0) edit = { readout: target, previousText, control };
  };
  const commitEdit = (event) => {
    if (event.target !== edit?.readout || (event.key && event.key !== "Enter")) return;
    event.preventDefault();
    event.stopPropagation();
    model.send({ typed: edit.readout.textContent, control: edit.control });
    edit.readout.textContent = edit.previousText;
    edit = null;
  };
  document.addEventListener("beforeinput", startEdit, { signal });
  for (const type of ["keydown", "blur"]) {
    document.addEventListener(type, commitEdit, { capture: true, signal });
  }
}
