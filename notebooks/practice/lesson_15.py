"""Exercises of lesson 15."""

import numpy as np
import pandas as pd

from helpers import UNCHANGED, Exercise, analyze_data, load, mean, slope


def estimate_depth_coefficient() -> float | None:
    females = load("penguins").query("sex == 'female'")
    return analyze_data(females, "body_mass_g", ["bill_depth_mm", "species"]).estimate


def compute_within_slope(x: np.ndarray, y: np.ndarray, groups: np.ndarray) -> float:
    table = pd.DataFrame({"x": x, "y": y})
    deviations = table - table.groupby(groups).transform("mean")
    return slope(deviations["x"], deviations["y"])


def compute_held_out_rmse(
    x: np.ndarray, y: np.ndarray, new_x: np.ndarray, new_y: np.ndarray
) -> float:
    predictions = mean(y) + slope(x, y) * (new_x - mean(x))
    return float(np.sqrt(mean((new_y - predictions) ** 2)))


def predict_gentoo_mass() -> tuple[float, float]:
    gentoos = load("penguins").query("species == 'Gentoo'")
    model = analyze_data(gentoos, "body_mass_g", ["flipper_length_mm"], method="t")
    result = model.predict(pd.DataFrame({"flipper_length_mm": [225]}), interval="prediction")
    return result["low"].item(), result["high"].item()


def _fit_depth(query: str, *covariates: str) -> float | None:
    birds = load("penguins").query(query)
    return analyze_data(birds, "body_mass_g", ["bill_depth_mm", *covariates]).estimate


def _fit_species_first() -> float | None:
    females = load("penguins").query("sex == 'female'")
    return analyze_data(females, "body_mass_g", ["species", "bill_depth_mm"]).estimate


def _predict_mass(birds: pd.DataFrame, interval: str) -> np.ndarray:
    model = analyze_data(birds, "body_mass_g", ["flipper_length_mm"], method="t")
    result = model.predict(pd.DataFrame({"flipper_length_mm": [225]}), interval=interval)
    return np.array(result[["low", "high"]]).ravel()


def _subtract_group_means(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    return np.array(values - pd.Series(values).groupby(groups).transform("mean"))


def _compute_errors(
    x: np.ndarray, y: np.ndarray, new_x: np.ndarray, new_y: np.ndarray
) -> np.ndarray:
    return np.array(new_y - np.polyval(np.polyfit(x, y, 1), new_x))


EXERCISES = {
    "depth_adjusted": Exercise(
        estimate_depth_coefficient,
        "Add a column name to the list, and keep bill_depth_mm first.",
        {
            f"{UNCHANGED} It adjusts for nothing.": lambda: _fit_depth("sex == 'female'"),
            "That is the coefficient of a species. Put bill_depth_mm first in the list.": (
                _fit_species_first
            ),
            "That uses the birds of both sexes. Use only the females.": lambda: _fit_depth(
                "body_mass_g > 0", "species"
            ),
        },
        tolerance=0.51,
        variable="depth_coefficient",
    ),
    "within_slope": Exercise(
        compute_within_slope,
        "Subtract each group's own means from its x and y. Then find one slope for all the rows.",
        {
            "That is the slope with the groups ignored.": lambda x, y, _: slope(x, y),
            "Subtract the group means from x as well as from y.": (
                lambda x, y, groups: slope(x, _subtract_group_means(y, groups))
            ),
            "That averages the groups' slopes equally. Fit one slope to all the deviations.": (
                lambda x, y, groups: np.mean(
                    [slope(x[groups == label], y[groups == label]) for label in set(groups)]
                )
            ),
        },
        cases=(
            (
                np.array([1.0, 2, 4, 7, 10, 11, 12]),
                np.array([20.0, 23, 24, 33, 5, 4, 6]),
                np.array(["a", "a", "a", "a", "b", "b", "b"]),
            ),
            (
                np.array([0.0, 5, 20, 2, 6, 23, 3, 9]),
                np.array([9.0, 20, 61, 4, 21, 50, 1, 17]),
                np.array(["p", "q", "r", "p", "q", "r", "p", "q"]),
            ),
        ),
        without=(analyze_data,),
    ),
    "held_out_rmse": Exercise(
        compute_held_out_rmse,
        "The line's height at new_x is mean(y) + slope(x, y) * (new_x - mean(x)).",
        {
            "That is the error on the training set. Predict new_y from new_x.": (
                lambda x, y, *_: compute_held_out_rmse(x, y, x, y)
            ),
            "You fitted the line to the held-out rows. Fit it to x and y.": (
                lambda _x, _y, new_x, new_y: compute_held_out_rmse(new_x, new_y, new_x, new_y)
            ),
            "That is the mean squared error. Take its square root.": (
                lambda *arrays: compute_held_out_rmse(*arrays) ** 2
            ),
            "That is the mean absolute error. Square the errors, average, and take the root.": (
                lambda *arrays: np.abs(_compute_errors(*arrays)).mean()
            ),
            "That is the SD of the errors, which ignores their mean. Do not subtract it.": (
                lambda *arrays: _compute_errors(*arrays).std()
            ),
        },
        cases=(
            (
                np.array([1.0, 2, 3, 4, 6]),
                np.array([2.0, 5, 5, 9, 12]),
                np.array([2.0, 5, 7, 8]),
                np.array([7.0, 9, 19, 18]),
            ),
            (
                np.array([10.0, 20, 30, 50]),
                np.array([40.0, 31, 33, 12]),
                np.array([15.0, 35, 45]),
                np.array([30.0, 25, 4]),
            ),
        ),
    ),
    "one_gentoo": Exercise(
        predict_gentoo_mass,
        "Select the Gentoos with query, fit the model, and call its predict method.",
        {
            "That interval is for the mean of all such birds. One bird needs a wider one.": (
                lambda: _predict_mass(load("penguins").query("species == 'Gentoo'"), "confidence")
            ),
            "That line is for all three species. Use the Gentoos alone.": (
                lambda: _predict_mass(load("penguins"), "prediction")
            ),
        },
        tolerance=5.1,
        variable="gentoo_interval",
    ),
}
