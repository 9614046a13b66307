"""The plan of each explorer in the course, by the name of its step set."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sampling_lab.site.recording.plan import ALL, Collector, Counter, Grid, Plan, Presets
from sampling_lab.steps import Action
from sampling_lab.widgets import LiveFigure

DRAW_INCREMENTS = {"Draw 1": 1, "Draw 10": 10, "Draw 1,000": 1_000}
DRAW_COUNTS = [
    *range(41),
    *range(50, 200, 10),
    *range(200, 1_000, 100),
    *range(1_000, 1_013),
    *range(2_000, 10_001, 1_000),
]
RATE_SERIES_LENGTH = 200  # a rate of 5% then has a Monte Carlo error of 1.5 percentage points
SERIES_LENGTH = 30


def _make_stroke(*points: tuple[float, float], panel: int = 0) -> Action:
    return Action(points=points, panel=panel)


def _count_samples(button: str, count: int, series_length: int = SERIES_LENGTH) -> Counter:
    return Counter({button: 1}, range(count), series_length)


def _plan_stepper(
    selections: Mapping[str, float], rewordings: Mapping[str, str], grid: Grid | None = None
) -> Plan:
    """Return the plan for Draw and Play buttons. `selections` are positions in the histogram."""
    actions = {label: [_make_stroke((x, 0.1), panel=2)] for label, x in selections.items()}
    return Plan(
        [grid or {}],
        Counter(DRAW_INCREMENTS, DRAW_COUNTS, animated_counts=range(1, 5), play_button="Play"),
        presets=Presets(
            "Point at", "the latest", actions, counts=[10, 100, 1_000, 10_000], is_selection=True
        ),
        rewordings=rewordings,
    )


def _plan_sliding(sizes: Sequence[int], priors: Mapping[str, Sequence[Action]]) -> Plan:
    grid: Grid = {"hypothesis": 24, "n": sizes, "prior": ["flat", "little has changed"]}
    return Plan(
        [grid],
        collector=Collector("hypothesis", "Collect all", "Sweep"),
        presets=Presets("Prior", "flat", priors, control="prior"),
        rewordings={
            "(dotted: drag to draw)": "(dotted)",
            "drag in the bottom panel to draw your own prior. Can you": (
                "choose each **Prior** that is marked *drawn*. Can one"
            ),
        },
    )


_CLEAR, _FLAT_PRIOR = Action(press="Clear"), Action(press="Flat prior")

PLANS = {
    "one_sample": Plan([{"n": 20}], _count_samples("New sample", 20)),
    "race": Plan(
        [{"n": 14, "contest": ALL, "population": ALL}],
        presets=Presets(
            "Point at",
            "the first sample",
            {
                "the far left": [_make_stroke((10, 0.1), panel=1)],
                "the far right": [_make_stroke((400, 0.1), panel=1)],
            },
            is_selection=True,
        ),
        rewordings={
            "point at the far left of the middle histogram, and then at the far right": (
                "set **Point at** to *the far left* of the middle histogram, and then to "
                "*the far right*"
            )
        },
    ),
    "sampling_steps": _plan_stepper(
        {"the far left": 44, "the centre": 65, "the far right": 100},
        {"point at the far left": "set **Point at** to *the far left*"},
        {"n": [5, 10, 100]},
    ),
    "sampling": Plan(
        [
            {
                "n": [2, 5, 20, 100, 200],
                "n_samples": [10, 1_000],
                "population": ALL,
                "estimator": ALL,
            },
            {
                "n": [2, 5, 20, 100, 200],
                "population": ALL,
                "estimator": ALL,
                "normal": ALL,
                "zoom": ALL,
            },
        ]
    ),
    "tail_area": Plan(
        [{"cutoff": 51, "n": [20, 200], "tail": ALL}],
        rewordings={"Drag the cut-off": "Drag the **Cut-off** slider"},
    ),
    "draw_population": Plan(
        [{"n": [1, 3, 4, 5, 7, 10, 15, 20, 40, 50]}],
        presets=Presets(
            "Population",
            "two peaks",
            {
                "two equal bars": [_CLEAR, _make_stroke((0, 0.8)), _make_stroke((20, 0.8))],
                "one tall bar, one short": [
                    _CLEAR,
                    _make_stroke((2, 0.9)),
                    _make_stroke((20, 0.04)),
                ],
                "flat": [_make_stroke((0, 0.5), (20, 0.5))],
                "skewed": [_make_stroke((0, 0.9), (4, 0.2), (20, 0.02))],
            },
        ),
        rewordings={
            "Press **Clear**, and draw two equal bars": "Set **Population** to *two equal bars*,",
            "Press **Clear**, and draw one tall bar on the left and a very short one on the far "
            "right": "Set **Population** to *one tall bar, one short*",
        },
    ),
    "resampling_steps": _plan_stepper({"the far left": 0, "the far right": 2_000}, {}),
    "bootstrap": Plan(
        [{"n": [5, 100], "n_resamples": [100], "population": ALL, "estimator": ALL}],
        _count_samples("New sample", 4),
    ),
    "many_bootstraps": Plan(
        [{"n": [5, 10, 40, 100], "n_resamples": [20, 500, 2_000]}],
        _count_samples("New samples", 5),
    ),
    "boxes": Plan(
        [{"red": ALL, "white": ALL}],
        presets=Presets(
            "Prior",
            "two boxes",
            {"flat": [_FLAT_PRIOR], "favours one red": [_FLAT_PRIOR, _make_stroke((1, 0.72))]},
        ),
        rewordings={
            ": drag up or down to set its shape": "",
            "Press **Flat prior**, and drag the prior of the one-red box to the top. Does that": (
                "Set **Prior** to *favours one red*. Does the one-red"
            ),
        },
    ),
    "sliding": _plan_sliding(
        [30],
        {
            "drawn: only above 68": [_make_stroke((30, 0), (68, 0), (70, 0.6), (90, 0.6), panel=2)],
            "drawn: falling": [
                _make_stroke((30, 0.75), (50, 0.75), (66, 0.03), (100, 0.03), panel=2)
            ],
        },
    ),
    "sliding_timer": _plan_sliding([2, 12], {}),
    "reverse_shift": Plan(
        [{"hypothesis": 9, "n": [50], "n_resamples": [100], "level": ALL, "source": ALL}]
    ),
    "ladder": Plan(
        [{"n": [5, 20, 100], "level": [0.5, 0.9, 0.99], "method": ALL, "population": ALL}],
        _count_samples("New samples", 3),
        presets=Presets(
            "Show",
            "sample 1",
            {"sample 49": [_make_stroke((55, 0.5147))]},
            is_selection=True,
        ),
        rewordings={"Click one to see its sample": "Set **Show** to *sample 49*, which is one"},
    ),
    "t_statistic": Plan([{"n": 16, "population": ALL, "known_sd": ALL}]),
    "shuffle_prices": _plan_stepper(
        {"the far left": -10, "zero": 0, "the observed line": 3},
        {"click the histogram at the observed line": "set **Point at** to *the observed line*"},
    ),
    "two_groups": Plan(
        [{"shift": [-2, -1, -0.5, 2], "n_first": [5], "n_second": [100]}],
        replace(
            _count_samples("New samples", 6, RATE_SERIES_LENGTH), series_settings=[{"shift": 0}]
        ),
    ),
    # Each new sample size, population or estimator is a simulation of several seconds.
    "coverage_lab": Plan([{"n": [], "level": ALL}]),
    "p_curve": Plan(
        [{"hypothesis": 22, "threshold": ALL}], collector=Collector("hypothesis", "Whole curve")
    ),
    "two_errors": Plan(
        [{"n": [20, 100, 200, 300, 600], "difference": [-12.02, -6.02], "threshold": [0.1]}],
        replace(_count_samples("New studies", 4), series_settings=[{"difference": 0}]),
    ),
    "shuffle_patients": _plan_stepper(
        {"the observed line": 0.13, "the next bar": 0.175},
        {
            "Click the bar under the observed line, and then the next bar": (
                "Set **Point at** to *the observed line*, and then to *the next bar*"
            )
        },
    ),
    "proportion_coverage": Plan(
        [{"n": [10, 100], "truth": [0.03, 0.04, 0.1, 0.2, 0.3, 0.9], "method": ALL}]
    ),
    "line_fan": Plan(
        [{"n": [15, 30, 50, 100], "n_resamples": [10, 100]}],
        presets=Presets(
            "Diamond",
            "where it was measured",
            {
                "bottom, at 190 mm": [_make_stroke((190, 0))],
                "bottom right corner": [_make_stroke((240, 0))],
                "top right corner": [_make_stroke((240, 1))],
            },
        ),
        rewordings={
            "Drag the diamond to the bottom of the panel at 190 mm, and then to the bottom right "
            "corner": "Set **Diamond** to *bottom, at 190 mm*, and then to *bottom right corner*",
            "drag the diamond to the bottom right corner": (
                "set **Diamond** to *bottom right corner*"
            ),
        },
    ),
    "several_groups": Plan(
        [{"gap": [0.2, 1.5, 2], "spread": [0.5], "n": [5]}],
        _count_samples("New samples", 8, RATE_SERIES_LENGTH),
    ),
    "species_masses": Plan([{"gap": [0, 0.2, 0.5, 2], "spread": [0.5, 2], "n": [5, 20, 50]}]),
    "bayesian_updating": Plan(
        [{"n": ALL, "prior": ["flat", "near 0.5", "near 0.2", "zero above 0.5"]}],
        presets=Presets(
            "Prior",
            "flat",
            {
                "drawn: high on the left": [
                    _make_stroke((0, 0.85), (0.35, 0.85), (0.45, 0.04), (1, 0.04), panel=1)
                ]
            },
            control="prior",
        ),
        rewordings={
            "drag in the middle panel to draw a prior that is high on the left and low": (
                "set **Prior** to *drawn: high on the left*. It is low"
            ),
            "your prior": "that prior",
        },
    ),
    "two_posteriors": Plan([{"n": ALL, "n_new": ALL, "prior": ALL}]),
    "sampling_designs": Plan(
        [{"n": ALL, "design": ALL, "population": ALL}], _count_samples("New sample", 4)
    ),
    "prediction_bands": Plan([{"n": ALL, "new_x": ALL}], _count_samples("New sample", 10)),
}


def find_plan(name: str, explorer: LiveFigure) -> Plan:
    """Return the plan for the step set `name`, or else one that suits the explorer's buttons."""
    if name in PLANS:
        return PLANS[name]
    return _plan_stepper({}, {}) if DRAW_INCREMENTS.keys() <= explorer.actions.keys() else Plan()
