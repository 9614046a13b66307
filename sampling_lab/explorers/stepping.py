"""Lessons 02 and 03: build a histogram of estimates, one sample or resample at a time."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from helpers import mean, plots
from helpers.engine.contracts import as_study
from helpers.plots import scales
from helpers.validation import Array, Estimator, as_number, format_count
from sampling_lab.explorers.shared import panel_plots
from sampling_lab.explorers.shared.populations import SAMPLE_COUNT, PopulationLike, get_population
from sampling_lab.explorers.shared.replays import Replay
from sampling_lab.explorers.shared.seeds import Rng, as_seed
from sampling_lab.widgets import LiveFigure, make_slider, memoize_job
from sampling_lab.widgets.input_events import InputEvent

# In stage 0 to 1 the values move to the middle panel, in 1 to 2 they merge into the estimate, and
# in 2 to 3 the estimate moves into the histogram.
FINAL_STAGE = 3.0


@dataclass
class AnimationState(panel_plots.EstimateSelection):
    """The number of estimates drawn, and the animation stage of the latest one."""

    count: int = 1
    stage: float = FINAL_STAGE

    def draw_one(self, frame_count: int = 60) -> Iterator[None]:
        if self.count < SAMPLE_COUNT:
            self.index, self.count = self.count, self.count + 1
            for stage in np.linspace(0, FINAL_STAGE, frame_count + 1)[1:].tolist():
                self.stage = stage
                yield

    def draw_many(self, count: int) -> None:
        self.count = min(SAMPLE_COUNT, self.count + count)
        self.index, self.stage = self.count - 1, FINAL_STAGE

    def draw_remaining(self) -> Iterator[None]:
        for iteration in range(SAMPLE_COUNT - self.count):
            yield from self.draw_one(max(1, int(45 * 0.8**iteration)))

    def get_completed(self, estimates: Array) -> Array:
        """Return the estimates in the histogram, which exclude one that is being animated."""
        return estimates[: self.count if self.stage == FINAL_STAGE else self.count - 1]

    def handle_input(self, event: InputEvent) -> None:
        if self.stage == FINAL_STAGE:
            super().handle_input(event)

    def interpolate(self, start: Array | float, end: Array | float, first_stage: float) -> Array:
        """Interpolate from `start` to `end`, during the stage that begins at `first_stage`."""
        t = np.clip(1.3 * (self.stage - first_stage), 0, 1)  # each stage ends with a short pause
        return np.asarray(start + (end - start) * t * t * (3 - 2 * t))


@dataclass(frozen=True)
class Scene:
    """The data for the middle and bottom panels of one frame."""

    estimates: Array
    values: Array  # the sample or resample of the selected estimate
    start_heights: Array  # of its dots, in the top panel
    end_heights: Array  # of its dots, in the middle panel
    limits: scales.Limits
    caption_suffix: str = ""


def sampling_steps(
    population: PopulationLike = "exam marks", estimator: Estimator = mean, *, rng: Rng = None
) -> LiveFigure:
    """Animate drawing a sample, computing its estimate, and adding that to a histogram."""
    source = get_population(population, rng)

    def draw_top_panel(top: Axes, index: int, n: int) -> Scene:
        estimates, sample = source.compute_estimates(estimator, n), source.get_samples(n)[index]
        limits = source.get_limits_including(sample)
        panel_plots.draw_population(top, source, limits)
        return Scene(estimates, sample, np.full(n, 0.1), plots.strip_heights(n), limits)

    controls = {"n": make_slider("Sample size", 25, 2, 100)}
    return _build_figure(
        draw_top_panel, controls, "sample", "simulated", estimator, source.unit, {}
    )


def resampling_steps(
    sample: ArrayLike,
    estimator: Estimator = mean,
    *,
    unit: str = "",
    truth: float | None = None,
    rng: Rng = None,
) -> LiveFigure:
    """Animate resampling from `sample`, showing repeated and omitted values.

    The histogram marks the sample's own estimate and, if given, the parameter `truth`.
    """
    study = as_study(sample, estimator)
    marks = {"sample": study.estimate}
    if truth is not None:
        marks["population"] = as_number(truth, "truth")
    [values], n = study.groups, study.size
    limits, replay = scales.compute_limits(values, steps=20), Replay(n, as_seed(rng))
    compute_estimates = memoize_job(lambda: replay.compute_estimates(study, SAMPLE_COUNT))

    def draw_top_panel(top: Axes, index: int) -> Scene:
        resample_indices = replay.get_indices(index)
        omitted_count = n - len(np.unique(resample_indices))
        note = f"hollow: {omitted_count:,} left out of this resample"
        title_suffix = f" (first {panel_plots.MAX_DOTS} shown)" if n > panel_plots.MAX_DOTS else ""
        plots.axis(top, f"The sample of {n:,}{title_suffix}", note=note, xlim=limits)
        panel_plots.draw_sample(top, values, resample_indices)
        resample_indices = resample_indices[resample_indices < panel_plots.MAX_DOTS]
        return Scene(
            compute_estimates(),
            values[resample_indices],
            plots.strip_heights(panel_plots.MAX_DOTS)[resample_indices],
            panel_plots.compute_stack_heights(values[resample_indices]),
            limits,
            f" This resample leaves out {omitted_count:,} of the {n:,} values."
            + panel_plots.describe_omitted_dots(values),
        )

    unit = unit or panel_plots.get_series_name(sample)
    return _build_figure(draw_top_panel, {}, "resample", "bootstrap", estimator, unit, marks)


def _build_figure(
    draw_top_panel: Callable[..., Scene],
    controls: Mapping[str, widgets.Widget],
    item_name: str,
    role: str,
    estimator: Estimator,
    unit: str,
    marks: dict[str, float],
) -> LiveFigure:
    animation, name = AnimationState(), panel_plots.get_short_name(estimator)

    def draw_frame(top: Axes, middle: Axes, bottom: Axes, **control_values: int) -> str:
        scene = draw_top_panel(top, animation.index, **control_values)
        estimates, format_value = scene.estimates, panel_plots.make_formatter(scene.estimates)
        estimate = estimates[animation.register_estimates(bottom, estimates[: animation.count])]
        displayed = animation.get_completed(estimates)
        extent = np.array([estimates.min(), estimates.max(), *marks.values()])
        is_shared = panel_plots.shares_axis(estimator, extent, scene.limits)
        limits = scene.limits if is_shared else scales.compute_limits(extent, steps=5)

        sample_title = f"{item_name.capitalize()} {animation.index + 1:,}"
        note = f"{name} {format_value(estimate)}" if animation.stage >= 2 else ""
        plots.axis(middle, sample_title, note=note, xlim=scene.limits)
        estimate_count = format_count(len(displayed), "estimate")
        label = panel_plots.get_axis_label(estimator, unit)
        plots.axis(bottom, f"Histogram of {estimate_count}", label, "count", xlim=limits)
        width = scales.compute_bin_width(estimates, limits, 100)
        _, counts = plots.histogram(
            bottom, displayed, role, width=width, area=len(displayed) * width
        )
        bottom.set_ylim(0, scales.round_step(max(5, 1.3 * counts.max())))

        sentences = [f"{sample_title} has {name} {format_value(estimate)}."]
        if len(displayed) > 1:
            low, centre, high = map(
                format_value, (displayed.min(), mean(displayed), displayed.max())
            )
            sentences.append(
                f"The histogram has {estimate_count}, from {low} to {high}, with centre {centre}."
            )
        if len(displayed) == SAMPLE_COUNT:
            sentences.append("That is the most it can show.")
        for mark_name, value in marks.items():
            mark_role, default_side = ("sample", 1) if mark_name == "sample" else ("truth", -1)
            side = 2 * value - sum(marks.values()) or default_side  # away from the other mark
            plots.mark(bottom, value, f"{mark_name} {format_value(value)}", mark_role, side=side)
            sentences.append(f"The {mark_name}'s {name} is {format_value(value)}.")

        size = panel_plots.get_dot_size(len(scene.values))
        heights = animation.interpolate(
            convert_heights(top, scene.start_heights, middle), scene.end_heights, 0
        )
        plots.dots(middle, scene.values, height=heights, size=size)
        draw_estimate(middle, bottom, animation, scene.values, heights, estimate, size)
        if animation.stage >= 2 and bottom.get_xlim() == middle.get_xlim():
            plots.mark(middle, estimate)
        return " ".join(sentences) + scene.caption_suffix

    return build_step_figure(draw_frame, controls, animation, item_name)


def build_step_figure(
    draw: Callable[..., str],
    controls: Mapping[str, widgets.Widget],
    animation: AnimationState,
    item_name: str,
    left: float = 0.085,
) -> LiveFigure:
    """Build a figure with three panels, and the buttons that advance `animation`."""
    return LiveFigure(
        draw,
        controls,
        layout="a;b;c",
        spacing={"left": left, "height_ratios": [1, 1, 1.5]},
        buttons={
            "Draw 1": animation.draw_one,
            "Draw 10": lambda: animation.draw_many(10),
            "Draw 1,000": lambda: animation.draw_many(1_000),
            "Play": animation.draw_remaining,
            "Pause": lambda: animation.draw_many(0),
        },
        state=animation,
        on_input=animation.handle_input,
        input_instructions=panel_plots.SELECT_ESTIMATE_INSTRUCTIONS.format(item_name),
    )


def convert_heights(source: Axes, heights: Array | float, target: Axes) -> Array:
    """Convert `heights` from fractions of the `source` panel to fractions of `target`."""
    pixels = source.bbox.y0 + heights * source.bbox.height
    return np.asarray((pixels - target.bbox.y0) / target.bbox.height)


def draw_estimate(
    middle: Axes,
    bottom: Axes,
    animation: AnimationState,
    xs: Array,
    heights: Array,
    estimate: float,
    size: float,
) -> None:
    """Draw the dots merging into `estimate`, or `estimate` moving into the histogram."""
    if 1 < animation.stage < 2:
        x = np.interp(estimate, bottom.get_xlim(), middle.get_xlim())
        heights = animation.interpolate(heights, 0.4, 1)
        plots.dots(middle, animation.interpolate(xs, x, 1), "observed", height=heights, size=size)
    elif animation.stage >= 2:
        height = animation.interpolate(convert_heights(middle, 0.4, bottom), 0.07, 2)
        plots.dots(bottom, estimate, "observed", height=height, shape="^", size=11)
