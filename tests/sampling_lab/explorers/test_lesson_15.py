"""The regression explorers of lesson 15, against statsmodels."""

import numpy as np
import pandas as pd
import pytest
from statsmodels.formula.api import ols

from helpers import explore, load
from sampling_lab.explorers.prediction_bands import FittedLine
from tests.pictures import assert_valid_picture

BIRDS = load("penguins").dropna()
RNG = np.random.default_rng(0)
TABLE = pd.DataFrame({"y": RNG.normal(size=30), "x": RNG.normal(size=30), "g": list("abc") * 10})


@pytest.mark.parametrize("covariates", [(), ("species",), ("sex",), ("species", "sex")])
def test_adjusted_slope_matches_statsmodels(covariates):
    checkboxes = {f"with_{name}": True for name in covariates}
    explorer = explore.adjusted_slope().set(n_resamples=10_000, **checkboxes)
    formula = " + ".join(["body_mass_g ~ flipper_length_mm", *covariates])
    expected = ols(formula, BIRDS).fit(cov_type="HC0")
    coefficient, error = expected.params["flipper_length_mm"], expected.bse["flipper_length_mm"]
    assert f"is {coefficient:.2f}, and R² is {expected.rsquared:.4f}" in explorer.description
    reported_error = float(explorer.description.partition("standard error of ")[2].split()[0])
    assert reported_error == pytest.approx(error, rel=0.04)
    plotted_x, plotted_y = explorer.panels[0].lines[-1].get_data()
    assert np.polyfit(plotted_x, plotted_y, 1)[0] == pytest.approx(coefficient)


def test_adjusted_slope_reports_singular_resamples():
    table = TABLE.assign(g=["rare"] + ["common"] * 29)
    explorer = explore.adjusted_slope(table, "y", ["x", "g"]).set(with_g=True)
    assert "resamples had no unique fit" in explorer.description
    assert_valid_picture(explorer)


@pytest.mark.parametrize("n", [3, 10, 333])
def test_margins_match_statsmodels(n):
    sample, new_x = BIRDS.head(n), np.array([170, 190, 250])
    line = FittedLine.from_sample(*sample[["flipper_length_mm", "body_mass_g"]].to_numpy().T)
    fit = ols("body_mass_g ~ flipper_length_mm", sample).fit()
    expected = fit.get_prediction(pd.DataFrame({"flipper_length_mm": new_x})).summary_frame()
    estimate, confidence_margin, prediction_margin = line.predict(new_x)
    assert estimate == pytest.approx(expected["mean"].to_numpy())
    assert estimate + confidence_margin == pytest.approx(expected["mean_ci_upper"].to_numpy())
    assert estimate + prediction_margin == pytest.approx(expected["obs_ci_upper"].to_numpy())


def test_prediction_bands_give_the_lesson_values_and_flag_extrapolation():
    explorer = explore.prediction_bands().set(n=151, new_x=190)
    assert "3,702. The 95% margin is ±65 for the mean and ±806" in explorer.description
    assert "outside the sample's range" in explorer.set(new_x=230).description


@pytest.mark.parametrize(
    ("x", "y"),
    [
        (TABLE["x"] * 1e-6, TABLE["y"] * 1e-6),
        (TABLE["x"] + 1e9, TABLE["y"]),
        (np.arange(11), 2 * np.arange(11)),
        (RNG.normal(size=2_000), RNG.normal(size=2_000)),
    ],
    ids=["tiny", "offset", "exact line", "large"],
)
def test_prediction_bands_draw_custom_data(x, y):
    explorer = explore.prediction_bands(x, y)
    assert_valid_picture(explorer.set(n=10), labels=False)
    assert_valid_picture(explorer.set(n=len(x)), labels=False)


def test_subsample_with_constant_x_is_reported():
    explorer = explore.prediction_bands([0] * 999 + [1], np.arange(1_000))
    assert "all have the same x" in explorer.set(n=10).description
    assert "From 1,000 pairs" in explorer.set(n=1_000).description


@pytest.mark.parametrize(
    ("table", "explanatory", "message"),
    [
        (TABLE, None, "explanatory=None"),
        (TABLE, "x", "list of 2 to 6 column names, not 'x'"),
        (TABLE, ["x", "z"], "one column named 'z'"),
        (TABLE, ["g", "x"], "column 'g'"),
        (TABLE.assign(z=1), ["x", "z"], "'z' is constant"),
        (TABLE.assign(g="a"), ["x", "g"], "2 to 20 labels, not 1"),
        (TABLE.assign(z=2 * TABLE["x"]), ["x", "g", "z"], "'z' is collinear"),
        (TABLE.head(6), ["x", "g"], "12 to 20,000 complete rows"),
    ],
)
def test_adjusted_slope_rejects_invalid_arguments(table, explanatory, message):
    with pytest.raises((TypeError, ValueError), match=message):
        explore.adjusted_slope(table, "y", explanatory)


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        (TABLE["x"], None, "y is missing"),
        ([1, 2, 3], [4, 5, 7], "more than 10 pairs, not 3"),
        ([5] * 30, TABLE["y"], "x should vary, but every value is 5"),
    ],
)
def test_prediction_bands_reject_invalid_arguments(x, y, message):
    with pytest.raises(ValueError, match=message):
        explore.prediction_bands(x, y)
