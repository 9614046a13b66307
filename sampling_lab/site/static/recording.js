// Look up frames in the index that recording/recorder.py builds. A point is an array of stop
// indices, one for each dimension.

// When a point is not recorded, the dimensions with the lowest weights change first.
const DIMENSION_WEIGHTS = { menu: 1e6, checkbox: 1e6, slider: 1e4, selection: 100 };
const REQUIRED_WEIGHT = 1e9;
const MAX_PREFETCHED_FILES = 24;

class Recording {
  #framesByPoint;

  constructor(index) {
    Object.assign(this, index);
    this.#framesByPoint = new Map(this.points.map((point, frame) => [`${point}`, frame]));
    this.countDimension = this.dimensions.findIndex(({ kind }) => kind === "count");
  }

  // Return the point of `frame` with `stops`, and with its collected range extended to match.
  changeStops(frame, stops) {
    const point = Object.assign([...this.points[frame]], stops);
    for (const [index, { kind, source }] of this.dimensions.entries()) {
      if (kind === "lowest") point[index] = Math.min(point[index], point[source]);
      if (kind === "highest") point[index] = Math.max(point[index], point[source]);
    }
    return point;
  }

  // Return the frame at `point`, or else the nearest one that has the `requiredStops`.
  findFrame(point, requiredStops = {}) {
    if (this.#framesByPoint.has(`${point}`)) return this.#framesByPoint.get(`${point}`);
    const measureDistance = (candidate) =>
      this.dimensions.reduce((sum, { kind, stops, label }, index) => {
        const gap = Math.abs(candidate[index] - point[index]) / stops.length;
        const isRequired = index in requiredStops && label;
        const weight = isRequired ? REQUIRED_WEIGHT : DIMENSION_WEIGHTS[kind];
        return sum + (gap && weight ? weight * (1 + gap) : gap);
      }, 0);
    const distances = this.points.map(measureDistance);
    return distances.indexOf(Math.min(...distances));
  }

  getCount(point) {
    return Number(this.dimensions[this.countDimension].stops[point[this.countDimension]]);
  }

  // Return the frames that differ from `point` only in the dimension with this `index`.
  listFramesAlong(point, index) {
    return this.dimensions[index].stops
      .map((_, stop) => this.#framesByPoint.get(`${point.with(index, stop)}`))
      .filter((frame) => frame !== undefined);
  }

  async loadFrame(frame) {
    const { elements, frames } = await loadData(this.#getFileUrl(frame));
    const { picture, ...texts } = frames[frame % this.framesPerFile];
    return { ...texts, markup: picture.map((index) => elements[index]).join("") };
  }

  // Start loading the frames that one control or button can reach from `frame`, nearest first.
  prefetchNeighbours(frame) {
    const point = this.points[frame];
    const neighbours = this.dimensions.flatMap(({ stops }, index) =>
      stops.map((_, stop) => ({
        distance: Math.abs(stop - point[index]),
        frame: this.#framesByPoint.get(`${this.changeStops(frame, { [index]: stop })}`),
      })),
    );
    const urls = neighbours
      .filter((neighbour) => neighbour.frame !== undefined)
      .toSorted((a, b) => a.distance - b.distance)
      .map((neighbour) => this.#getFileUrl(neighbour.frame));
    [...new Set(urls)].slice(0, MAX_PREFETCHED_FILES).forEach(loadData);
  }

  #getFileUrl(frame) {
    return this.files[Math.floor(frame / this.framesPerFile)];
  }
}
