// Displays the two SVG layers and the caption of a live figure.

const SETTLE_MILLISECONDS = 300;
const STALE_MILLISECONDS = 150; // dimming the picture after a shorter delay would flicker
const STALE_MESSAGE = "This picture is behind the controls. Waiting for Python…";
const TEMPLATE = `
  <div class="sl-picture" role="img">
    <div class="sl-back" aria-hidden="true"></div><div class="sl-front" aria-hidden="true"></div>
    <div class="sl-stale" role="status"></div>
  </div>
  <div class="sl-status">
    <div class="sl-text"></div>
    <div class="sl-progress" hidden>
      <progress aria-label="Simulating"></progress>
      <button class="jupyter-button">Stop</button>
    </div>
  </div>
  <div class="sl-instructions"></div>`;

async function render({ model: script, el, signal }) {
  const model = await getTargetModel(script);
  el.classList.add("sl-view");
  el.innerHTML = TEMPLATE;
  const [picture, back, front, staleNotice, progress, caption, instructions] = [
    "picture", "back", "front", "stale", "progress", "text", "instructions",
  ].map((name) => el.querySelector(`.sl-${name}`));
  const [progressBar, stopButton] = progress.children;
  el.style.setProperty("--aspect", model.get("aspect"));
  instructions.textContent = model.get("input_instructions");
  if (instructions.textContent) reportPictureInput(model, picture);

  let frameTimer;
  let settleTimer;
  let isStopped = false;
  const requestNextFrame = (frame) => {
    stopButton.textContent = isStopped ? "Continue" : "Stop";
    // A running timer is not restarted, so that frames caused by the pointer cannot stall it.
    if (frameTimer || frame.wait === undefined) return;
    frameTimer = setTimeout(() => {
      const { wait, serial } = model.get("frame");
      frameTimer = null;
      if (wait !== undefined && !isStopped) setTrait(model, "shown", serial);
    }, frame.wait);
  };
  stopButton.onclick = () => {
    isStopped = !isStopped;
    requestNextFrame(model.get("frame"));
  };

  const manager = model.widget_manager;
  const controls = await Promise.all(model.get("control_ids").map((id) => manager.get_model(id)));
  const cache = new FrameCache(model, signal);
  const matchesControls = ({ indices }) => `${indices}` === `${controls.map(getControlIndex)}`;
  let displayed = {};
  let staleTimer;

  const paintFrame = (frame) => {
    if (frame.back !== displayed.back) back.innerHTML = frame.back;
    if (frame.front !== displayed.front) front.innerHTML = frame.front;
    if (frame.text !== caption.textContent) caption.textContent = frame.text;
    picture.ariaLabel = `${frame.text} ${instructions.textContent}`;
    el.classList.toggle("sl-error", Boolean(frame.error));
    displayed = frame;
  };
  const setStale = (isStale) => {
    staleNotice.textContent = isStale ? STALE_MESSAGE : "";
    el.classList.toggle("sl-dimmed", isStale);
  };
  // Paint the cached frame for the controls. If there is none, dim the picture after a delay.
  const syncWithControls = () => {
    if (!matchesControls(displayed) && !model.get("frame").wait && displayed.indices) {
      const indices = controls.map(getControlIndex);
      const frame = cache.findFrame(displayed, indices);
      if (frame) paintFrame({ ...frame, indices });
    }
    if (matchesControls(displayed)) {
      clearTimeout(staleTimer);
      staleTimer = null;
      if (staleNotice.textContent) setStale(false);
    } else {
      staleTimer ??= setTimeout(() => setStale(true), STALE_MILLISECONDS);
    }
  };
  const showKernelFrame = () => {
    const frame = { ...model.get("frame"), back: model.get("back") };
    const isSimulating = frame.progress !== undefined;
    // An unfinished frame has no picture, and a late frame must not replace a current one.
    if (isSimulating && !frame.front && displayed.indices) caption.textContent = frame.text;
    else if (matchesControls(frame) || !matchesControls(displayed)) paintFrame(frame);
    caption.setAttribute("aria-live", frame.wait === undefined ? "polite" : "off");
    progress.hidden = !isSimulating;
    if (isSimulating) progressBar.value = frame.progress;
    if (!frame.continued) isStopped = false;
    requestNextFrame(frame);
    syncWithControls();
    cache.startPrefetch();
  };
  const handleFrameChange = () => {
    showKernelFrame();
    clearTimeout(settleTimer); // the notebook's snapshot is updated once the picture is idle
    settleTimer = setTimeout(() => model.send({ settled: true }), SETTLE_MILLISECONDS);
  };
  listen(model, "change:frame", handleFrameChange, signal);
  for (const control of controls) listen(control, "change:value change:index", syncWithControls, signal);
  cache.onFrames = syncWithControls;
  showKernelFrame();

  // A slider is in use while it has the pointer or the focus.
  const updateActiveSlider = async ({ target }) => {
    const element = target.closest?.(".widget-slider") ?? document.activeElement?.closest(".widget-slider");
    const sliderIndex = await findControlIndex(controls, element);
    if (sliderIndex !== cache.sliderIndex) cache.startPrefetch(sliderIndex);
  };
  for (const type of model.get("prefetches") ? ["pointerover", "focusin"] : []) {
    document.addEventListener(type, updateActiveSlider, { signal });
  }
  reportTypedValues(model, controls, signal);

  return () => {
    for (const timer of [frameTimer, settleTimer, staleTimer]) clearTimeout(timer);
    cache.startPrefetch(-1);
    cache.frames.clear();
    displayed = {};
    // The page retains closed views, so the picture would stay in memory with them.
    back.replaceChildren();
    front.replaceChildren();
  };
}

export default { render };
