// Caches the frames that prefetch.py renders, and requests more.

const INDEX_RESOLUTION = 1000;
const REQUEST_INTERVAL_MILLISECONDS = 25;
const MAX_PENDING_REQUESTS = 6;

// The same number as get_control_index in controls.py.
function getControlIndex(control) {
  if ("index" in control.attributes) return INDEX_RESOLUTION * (control.get("index") ?? 0);
  if (!control.has("readout")) return control.get("value");
  const offset = control.get("value") - control.get("min");
  return Math.round((INDEX_RESOLUTION * offset) / control.get("step"));
}

class FrameCache {
  frames = new Map();
  clientId = String(Math.random());
  sliderIndex = -1; // of the slider in use
  pendingCount = 0;
  generation = 0; // increases whenever more frames may be needed
  completedGeneration = -1;

  constructor(model, signal) {
    this.model = model;
    listen(model, "msg:custom", (batch) => this.storeBatch(batch), signal);
  }

  storeBatch({ frames, backs, done, clear_cache, client, generation }) {
    if (client !== this.clientId) return;
    if (clear_cache) this.frames.clear();
    for (const frame of frames) {
      const key = `${frame.previous_digest} ${frame.indices}`;
      this.frames.set(key, { ...frame, back: backs[frame.back] });
    }
    this.pendingCount--;
    if (done) this.completedGeneration = generation;
    this.onFrames?.();
    this.requestFrames();
  }

  // Called when a slider comes into use, and when the kernel's indices or state have changed.
  startPrefetch(sliderIndex = this.sliderIndex) {
    this.sliderIndex = sliderIndex;
    this.generation++;
    this.requestFrames();
  }

  // Requests are spaced so that they never queue in the kernel, but several may be in flight.
  requestFrames() {
    const { sliderIndex, clientId, generation } = this;
    const isIdle = this.model.get("frame").wait === undefined;
    const isNeeded = sliderIndex >= 0 && this.completedGeneration !== generation && isIdle;
    if (!isNeeded || this.timer || this.pendingCount >= MAX_PENDING_REQUESTS) return;
    this.pendingCount++;
    this.model.send({ prefetch: { slider: sliderIndex, client: clientId, generation } });
    this.timer = setTimeout(() => {
      this.timer = null;
      this.requestFrames();
    }, REQUEST_INTERVAL_MILLISECONDS);
  }

  // The frame for `target`, starting from the displayed frame. A fast drag skips steps, so the
  // state's digest is followed through the frames in between.
  findFrame({ digest, indices: origin }, target) {
    const direct = this.frames.get(`${digest} ${target}`);
    const moved = target.findIndex((index, control) => index !== origin[control]);
    if (direct || moved < 0) return direct;
    if (moved !== this.sliderIndex) return undefined;
    const indices = origin.with(moved, INDEX_RESOLUTION * Math.round(origin[moved] / INDEX_RESOLUTION));
    const stride = INDEX_RESOLUTION * Math.sign(target[moved] - indices[moved]);
    let frame;
    while (stride && `${indices}` !== `${target}`) {
      indices[moved] += stride;
      frame = this.frames.get(`${frame?.digest ?? digest} ${indices}`);
      if (!frame) break;
    }
    return frame;
  }
}
