"""Problems for lesson 15: several variables and prediction."""

import numpy as np
from scipy.special import ndtri

from sampling_lab.homework import (
    Key,
    Mistake,
    Problem,
    RandomStream,
    Variant,
    ask_conclusion,
    ask_interval,
    ask_number,
)
from sampling_lab.homework.keys import compute_quantile_tolerance, estimate_coefficients
from sampling_lab.homework.standard_parts import build_choice_part, build_interval_part


def build_house_prices(stream: RandomStream) -> Variant:
    n = stream.draw_integer(50, 65)
    distances = (1 + 14 * stream.draw_probabilities(n)).round(1)
    areas = stream.draw_normal(70 + 5 * distances, 14, n, decimals=0)
    trend = 80 + 2.4 * areas - stream.draw_uniform(4, 7) * distances
    prices = stream.draw_normal(trend, 22, n, decimals=0)
    adjusted = estimate_coefficients(prices, distances, areas)[1]
    alone = estimate_coefficients(prices, distances)[1]
    fit = 'fit = analyze_data(data, "price", ["distance", "area"]).table'
    feedback = "That is for distance alone. Put area in the model too."
    return Variant(
        f"An estate agent samples {n} house sales. The simulated data give the distance from the "
        "city centre in km, the floor area in m², and the price in thousands of euros.",
        {"distance": distances, "area": areas.astype(int), "price": prices.astype(int)},
        [
            ask_number(
                "Predict price from both distance and area. Find the coefficient of distance.",
                adjusted.value,
                f"Alone, distance has a slope of {alone.value:.2f}, because houses further out are "
                f"larger. With area held fixed, the coefficient is {adjusted.value:.2f}.",
                [Mistake("Confounder left out", feedback, alone.value)],
                code=f'{fit}\nfit.loc["distance", "estimate"]',
            ),
            build_interval_part(
                adjusted,
                0.95,
                "that coefficient",
                f'{fit}\nfit.loc["distance", ["low", "high"]]',
                [Mistake("Confounder left out", feedback, alone.build_interval_key(0.95))],
            ),
            build_choice_part(
                "What does that coefficient compare?",
                "Houses of the same area that are 1 km apart in distance",
                "Each coefficient holds the model's other variables fixed.",
                {
                    "All houses that are 1 km apart in distance": "That is the slope "
                    "of distance alone.",
                    "Houses that are alike in every other way": "Only the variables in the model "
                    "are held fixed.",
                },
            ),
        ],
    )


def build_tree_heights(stream: RandomStream) -> Variant:
    n, girth = stream.draw_integer(55, 70), 10 * stream.draw_integer(9, 15)
    girths = (60 + 120 * stream.draw_probabilities(n)).round()
    heights = stream.draw_normal(6 + stream.draw_uniform(0.1, 0.14) * girths, 2, n, decimals=1)
    fitted, slope = estimate_coefficients(heights, girths - girth)
    residuals = heights - fitted.value - slope.value * (girths - girth)
    residual_sd = (residuals @ residuals / (n - 2)) ** 0.5
    error = np.hypot(residual_sd, fitted.standard_error)
    margin = fitted.get_critical_value(0.95) * error
    # A bootstrap adds resampled residuals to resampled fits, so it follows their own percentiles.
    fit_errors = fitted.standard_error * ndtri((np.arange(20) + 0.5) / 20)
    new_errors = np.add.outer(residuals * (n / (n - 2)) ** 0.5, fit_errors)
    resampled = fitted.value + np.quantile(new_errors, [0.025, 0.975])
    predict = (
        f'new_tree = pd.DataFrame({{"girth": [{girth}]}})\n'
        'fit = analyze_data(data, "height", "girth")\n'
        'prediction = fit.predict(new_tree, interval="prediction").iloc[0]'
    )
    return Variant(
        f"A forester measures {n} pines, chosen at random. The simulated data give each tree's "
        f"girth in cm and its height in m. Another pine has a girth of {girth} cm.",
        {"girth": girths.astype(int), "height": heights},
        [
            ask_number(
                "Use the least-squares line to predict its height.",
                Key(fitted.value, 0.03),
                f"The line is {fitted.value - slope.value * girth:.3f} + "
                f"{slope.value:.5f} × girth.",
                [Mistake("Intercept left out", "Add the intercept.", slope.value * girth)],
                code=f'{predict}\nprediction["estimate"]',
            ),
            ask_interval(
                "Find a 95% prediction interval for its height.",
                Key(
                    (fitted.value - margin, fitted.value + margin),
                    compute_quantile_tolerance(0.025, error),
                    [(resampled[0], resampled[1])],
                ),
                f"Trees scatter around the line with an SD of {residual_sd:.2f}, and "
                "the line has a "
                f"standard error of {fitted.standard_error:.2f} there. Together they give "
                f"{error:.2f}, and a margin of {margin:.2f}.",
                [
                    Mistake(
                        "Confidence interval in place of prediction interval",
                        "That is for the mean height of all such trees. One tree also scatters "
                        "around that mean.",
                        fitted.build_interval_key(0.95),
                    )
                ],
                points=2,
                code=f'{predict}\nprediction[["low", "high"]]',
            ),
            build_choice_part(
                "With a far larger sample, what happens to the width of the prediction interval?",
                "It stays about the same",
                "Most of the width is the scatter of single trees, which no sample removes.",
                {
                    "It shrinks towards zero": "That is true of the interval for the mean.",
                    "It grows": "More trees show the same scatter more precisely.",
                },
            ),
        ],
    )


def build_demand_forecasts(stream: RandomStream) -> Variant:
    n = stream.draw_integer(10, 14)
    actual = stream.draw_normal(320, 50, n, decimals=0)
    small = stream.draw_normal(actual, 20, n, decimals=0)
    large = stream.draw_normal(actual, stream.draw_choice([12, 32]), n, decimals=0)
    errors = {"small": actual - small, "large": actual - large}
    rmse = {name: float(np.sqrt(np.mean(values**2))) for name, values in errors.items()}
    small_part, large_part = (
        ask_number(
            f"Find the root mean squared error of the {name} model on these days.",
            rmse[name],
            f"The squared errors have a mean of {rmse[name] ** 2:.1f}. Take its square root.",
            [
                Mistake("Square root forgotten", "Take the square root.", rmse[name] ** 2),
                Mistake(
                    "Absolute errors in place of squares",
                    "That is the mean absolute error. Square the errors before you average them.",
                    np.abs(values).mean(),
                ),
            ],
            decimals=1,
            code=f'np.sqrt(mean((data["actual"] - data["{name}"]) ** 2))',
        )
        for name, values in errors.items()
    )
    best, worst = sorted(rmse, key=rmse.__getitem__)
    return Variant(
        "A bakery fits two models of daily demand. The large one has all the small one's variables "
        f"and six more. The simulated data give the loaves sold on {n} held-out days, and each "
        "model's prediction.",
        {"actual": actual.astype(int), "small": small.astype(int), "large": large.astype(int)},
        [
            small_part,
            large_part,
            ask_conclusion(
                "Which model do these results favour?",
                f"The {best} one, because its error on the held-out days is smaller.",
                f"Its error is {rmse[best]:.1f}, against {rmse[worst]:.1f}.",
                [
                    Mistake(
                        "Decision reversed",
                        "Compare the two errors again.",
                        f"The {worst} one, because its error on the held-out days is smaller.",
                    ),
                    Mistake(
                        "Judged on the training data",
                        "R² never falls when variables are added, even useless ones.",
                        "The large one, because its R² on the days used for fitting is higher.",
                    ),
                ],
                evidence=small_part,
                threshold=rmse["large"],
            ),
        ],
    )


PROBLEMS = {
    "house_prices": Problem("Adjust for another variable", build_house_prices),
    "tree_heights": Problem("Find a prediction interval", build_tree_heights),
    "demand_forecasts": Problem("Judge models on held-out data", build_demand_forecasts),
}
