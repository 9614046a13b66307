"""Lesson 15: one regression coefficient, as other variables are added to the model or removed."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from helpers import plots, regression
from helpers.plots import scales
from helpers.validation import Array, as_sample, has_variation
from sampling_lab.explorers.shared import panel_plots
from sampling_lab.explorers.shared.seeds import Rng, as_seed
from sampling_lab.explorers.shared.table_columns import describe_dropped_rows, select_complete_rows
from sampling_lab.resources import load
from sampling_lab.widgets import LiveFigure, make_checkbox, make_step_slider, memoize_job

RESAMPLE_COUNTS = (100, 1_000, 10_000)
MAX_ROWS, MAX_POINTS, MAX_COVARIATES, MAX_LABELS = 20_000, 500, 5, 20
MIN_ROWS_PER_COEFFICIENT = 3
NOISE_SEED = 15
DEFAULT_COLUMNS = {
    "body_mass_g": "mass (g)",
    "flipper_length_mm": "flipper length (mm)",
    "species": "species",
    "sex": "sex",
    "noise": "noise",
}


@dataclass(frozen=True)
class AdjustedFit:
    """One model's coefficient of x, with the coordinates of its added-variable plot."""

    coefficient: float
    r_squared: float
    adjusted_x: Array
    adjusted_y: Array
    resampled: Array


def adjusted_slope(
    data: pd.DataFrame | None = None,
    response: str | None = None,
    explanatory: Sequence[str] | None = None,
    *,
    rng: Rng = None,
) -> LiveFigure:
    """Bootstrap the coefficient of the first `explanatory` column, with a checkbox for each other.

    The checkbox of the column `sex` is the control `with_sex`. Every model uses the same rows:
    those with no missing value in any named column. The default is the penguins' body mass.
    """
    if data is None and response is None and explanatory is None:
        data = load("penguins")
        noise = np.random.default_rng(as_seed(rng, NOISE_SEED)).normal(size=len(data))
        data = data.assign(noise=noise).dropna(subset="body_mass_g").rename(columns=DEFAULT_COLUMNS)
        response, *explanatory = DEFAULT_COLUMNS.values()
    if data is None or response is None or explanatory is None:
        raise ValueError(
            "Pass data, response and explanatory together, as in (table, 'y', ['x', 'group']), "
            f"not response={response!r} and explanatory={explanatory!r}."
        )
    if isinstance(explanatory, str) or not 2 <= len(explanatory) <= MAX_COVARIATES + 1:
        raise ValueError(
            f"explanatory should be a list of 2 to {MAX_COVARIATES + 1} column names, "
            f"not {explanatory!r}."
        )
    table = select_complete_rows(data, [response, *explanatory])
    x_name, *covariate_names = explanatory
    y, x = (_get_numeric_column(table, name) for name in (response, x_name))
    covariates = [_encode_column(table, name) for name in covariate_names]
    _check_full_model([x, *covariates], explanatory, y)
    seed, no_covariates = as_seed(rng), (False,) * len(covariates)
    dropped_note = describe_dropped_rows(len(data) - len(table))

    @memoize_job
    def fit_model(included: tuple[bool, ...]) -> AdjustedFit:
        return _fit_adjusted(x, y, list(compress(covariates, included)), seed)

    unadjusted = fit_model(no_covariates)
    full_model = fit_model((True,) * len(covariates))
    format_number = scales.NumberFormatter(float(unadjusted.resampled.std()) * 12)
    x_label, y_label = (
        scales.truncate_text(str(x_name), 30),
        scales.truncate_text(str(response), 20),
    )

    def draw(data_ax: Axes, bootstrap_ax: Axes, n_resamples: int, **checkboxes: bool) -> str:
        included = tuple(checkboxes[f"with_{name}"] for name in covariate_names)
        fit, covariates_used = fit_model(included), list(compress(covariate_names, included))
        model = (
            f"Adjusted for {', '.join(map(str, covariates_used))}"
            if covariates_used
            else "Not adjusted"
        )
        x_ends = np.array([fit.adjusted_x.min(), fit.adjusted_x.max()])
        y_ends = y.mean() + fit.coefficient * (x_ends - x.mean())
        plots.axis(
            data_ax,
            scales.truncate_text(model, 52),
            x_label,
            y_label,
            note=f"R² {fit.r_squared:.4f}",
            xlim=scales.compute_limits(x, x_ends, steps=15),
            ylim=scales.compute_limits(y, fit.adjusted_y, y_ends, steps=10),
        )
        if covariates_used:
            plots.points(data_ax, x[:MAX_POINTS], y[:MAX_POINTS], "population", size=3)
        plots.points(data_ax, fit.adjusted_x[:MAX_POINTS], fit.adjusted_y[:MAX_POINTS], size=4)
        plots.curve(data_ax, x_ends, y_ends, "observed")

        resampled = fit.resampled[:n_resamples]
        low, high = np.percentile(resampled, [2.5, 97.5])
        interval = f"{format_number(low)} to {format_number(high)}"
        limits = scales.compute_limits(
            0, unadjusted.resampled, full_model.resampled, fit.resampled, steps=12
        )
        plots.axis(
            bootstrap_ax,
            f"Bootstrap distribution{' (dashed: not adjusted)' if covariates_used else ''}",
            f"coefficient of {x_label}",
            note=f"95%: {interval}",
            xlim=limits,
        )
        bin_width = scales.compute_estimate_bin_width(fit.resampled, limits)
        plots.histogram(bootstrap_ax, resampled, "bootstrap", width=bin_width)
        plots.mark(bootstrap_ax, fit.coefficient, format_number(fit.coefficient))
        if covariates_used:
            plots.mark(bootstrap_ax, unadjusted.coefficient, role="truth", height=0.62)
        return (
            f"{model}, the coefficient of {x_label} is {format_number(fit.coefficient)}, and R² is "
            f"{fit.r_squared:.4f}. The {len(resampled):,} resamples of {len(x):,} rows give a "
            f"standard error of {format_number(resampled.std(ddof=1))} and a 95% interval of "
            f"{interval}."
            f"{_describe_singular_resamples(fit)}{dropped_note}"
            f"{panel_plots.describe_omitted_dots(x, max_dots=MAX_POINTS)}"
        )

    controls = {
        "n_resamples": make_step_slider("Resamples", 1_000, RESAMPLE_COUNTS),
        **{f"with_{name}": make_checkbox(str(name)) for name in covariate_names},
    }
    spacing = {"left": 0.1, "height_ratios": [1.9, 1], "hspace": 0.5}
    return LiveFigure(draw, controls, layout="a;b", spacing=spacing)


def _get_numeric_column(table: pd.DataFrame, name: str) -> Array:
    values = as_sample(table[name], f"column {name!r}")
    if not has_variation(values):
        raise ValueError(f"The column {name!r} is constant. Choose a column that varies.")
    return values


def _encode_column(table: pd.DataFrame, name: str) -> Array:
    """Return a numeric column as it is, and a column of labels as indicator variables."""
    if pd.api.types.is_numeric_dtype(table[name]):
        return _get_numeric_column(table, name)
    codes, labels = pd.factorize(table[name])
    if not 2 <= len(labels) <= MAX_LABELS:
        raise ValueError(
            f"The column {name!r} should have 2 to {MAX_LABELS} labels, not {len(labels):,}."
        )
    return np.asarray(codes[:, None] == np.arange(1, len(labels)), float)


def _check_full_model(columns: list[Array], names: Sequence[str], y: Array) -> None:
    """Raise ValueError unless the model with every column, and so each submodel, has one fit."""
    design = regression.add_intercept(np.column_stack(columns))
    min_rows = MIN_ROWS_PER_COEFFICIENT * design.shape[1]
    if not min_rows <= len(y) <= MAX_ROWS:
        raise ValueError(
            f"data should have {min_rows} to {MAX_ROWS:,} complete rows for "
            f"explanatory={list(names)}, not {len(y):,}."
        )
    try:
        regression.fit_least_squares(design, y)
    except regression.CollinearityError as error:
        column_names = np.repeat(names, [column.size // len(y) for column in columns]).tolist()
        raise ValueError(
            f"The column {column_names[error.column_index - 1]!r} is collinear with the columns "
            f"before it in explanatory={list(names)}. Remove it."
        ) from error


def _fit_adjusted(x: Array, y: Array, covariates: list[Array], seed: int) -> AdjustedFit:
    """Regress `y` on `x` and `covariates`, and remove the covariates' fit from `x` and `y`."""
    design = regression.add_intercept(np.column_stack([x, *covariates]))
    covariate_design = np.delete(design, 1, axis=1)
    x_residuals, y_residuals = (
        values - covariate_design @ regression.fit_least_squares(covariate_design, values)
        for values in (x, y)
    )
    coefficient = float(x_residuals @ y_residuals / (x_residuals @ x_residuals))
    r_squared = float(1 - np.var(y_residuals - coefficient * x_residuals) / np.var(y))
    resampled = regression.bootstrap_coefficients(
        design, y, n_resamples=RESAMPLE_COUNTS[-1], rng=seed
    )[:, 1]
    resampled = resampled[np.isfinite(resampled)]
    if len(resampled) < RESAMPLE_COUNTS[0]:
        raise ValueError(
            f"Only {len(resampled)} of {RESAMPLE_COUNTS[-1]:,} resamples have a unique fit. "
            "Merge the rare labels in the explanatory columns."
        )
    return AdjustedFit(
        coefficient, r_squared, x.mean() + x_residuals, y.mean() + y_residuals, resampled
    )


def _describe_singular_resamples(fit: AdjustedFit) -> str:
    singular_count = RESAMPLE_COUNTS[-1] - len(fit.resampled)
    if not singular_count:
        return ""
    return f" {singular_count:,} of {RESAMPLE_COUNTS[-1]:,} resamples had no unique fit."
