"""Right and wrong solutions to the exercises of lesson 15."""

import numpy as np
import pandas as pd
from scipy import stats

from helpers import analyze_data, load

PENGUINS = load("penguins").dropna(subset="body_mass_g")
FEMALES = PENGUINS.query("sex == 'female'")
GENTOOS = PENGUINS.query("species == 'Gentoo'")


def fit_mass(*columns, method=None):
    return analyze_data(FEMALES, "body_mass_g", list(columns), method=method).estimate


def fit_with_indicators(x, y, groups):
    return np.linalg.lstsq(np.column_stack([x, pd.get_dummies(groups)]), y)[0][0]


def fit_group_means(x, y, groups):
    means = pd.DataFrame({"x": x, "y": y}).groupby(groups).mean()
    return np.polyfit(means["x"], means["y"], 1)[0]


def make_rmse_function(ddof=0, has_intercept=True):
    def compute_rmse(x, y, new_x, new_y):
        line = stats.linregress(x, y)
        errors = new_y - line.slope * new_x - has_intercept * line.intercept
        return (sum(errors**2) / (len(errors) - ddof)) ** 0.5

    return compute_rmse


def predict_by_formula(new_x=225, level=0.95):
    x, y = GENTOOS["flipper_length_mm"], GENTOOS["body_mass_g"]
    line = stats.linregress(x, y)
    variance = sum((y - line.intercept - line.slope * x) ** 2) / (len(x) - 2)
    error = np.sqrt(variance * (1 + 1 / len(x)) + (line.stderr * (new_x - x.mean())) ** 2)
    return stats.t(len(x) - 2, line.intercept + line.slope * new_x, error).interval(level)


RIGHT = {
    "depth_adjusted": [
        lambda seed: fit_mass("bill_depth_mm", "species", method="t"),
        lambda seed: round(fit_mass("bill_depth_mm", "species")),
    ],
    "within_slope": [lambda seed: fit_with_indicators],
    "held_out_rmse": [lambda seed: make_rmse_function()],
    "one_gentoo": [lambda seed: predict_by_formula(), lambda seed: np.round(predict_by_formula())],
}
WRONG = {
    "depth_adjusted": [
        # Also adjusts for flipper length.
        lambda seed: fit_mass("bill_depth_mm", "species", "flipper_length_mm"),
        # Uses the wrong bill measurement.
        lambda seed: fit_mass("bill_length_mm", "species"),
    ],
    "within_slope": [
        # Fits the slope between the groups.
        lambda seed: fit_group_means,
        # Swaps x and y.
        lambda seed: lambda x, y, groups: fit_with_indicators(y, x, groups),
    ],
    "held_out_rmse": [
        lambda seed: make_rmse_function(ddof=1),
        lambda seed: make_rmse_function(has_intercept=False),
    ],
    "one_gentoo": [
        lambda seed: predict_by_formula(level=0.9),
        lambda seed: predict_by_formula(new_x=220),
    ],
}
