"""Problems for lesson 12: slopes and several groups."""

import numpy as np
from scipy.special import fdtrc, fdtri

from sampling_lab.homework import Key, Mistake, Part, Problem, RandomStream, Variant, ask_number
from sampling_lab.homework.keys import (
    build_probability_key,
    estimate_coefficients,
    estimate_mean_difference,
)
from sampling_lab.homework.samples import (
    Table,
    draw_p_value,
    draw_test_statistic,
    draw_two_groups,
    stack_groups,
)
from sampling_lab.homework.standard_parts import (
    INDEPENDENCE,
    PAIRED_MEANS,
    SEVERAL_MEANS,
    SLOPE,
    TWO_MEANS,
    build_choice_part,
    build_design_part,
    build_interval_part,
    build_p_value_part,
    build_t_test_part,
    build_test_conclusion,
    write_group_code,
)
from sampling_lab.homework.stream import FloatArray

# Relative to the p-value: how far the F curve can be from the shuffled null distribution.
F_ALLOWANCE = 0.15


def compute_f_tests(groups: list[FloatArray]) -> tuple[float, Key]:
    """Return the F statistic of equal-sized groups, and a key that spans it and Welch's test."""
    k, n = len(groups), len(groups[0])
    means, variances = np.mean(groups, axis=1), np.var(groups, axis=1, ddof=1)
    statistic = n * means.var(ddof=1) / variances.mean()
    weights = n / variances
    correction = ((1 - weights / weights.sum()) ** 2).sum() / (n - 1) / (k**2 - 1)
    between = weights @ (means - np.average(means, weights=weights)) ** 2 / (k - 1)
    welch_p = fdtrc(k - 1, 1 / (3 * correction), between / (1 + 2 * (k - 2) * correction))
    p_value = fdtrc(k - 1, k * (n - 1), statistic)
    return statistic, build_probability_key(p_value, [welch_p], allowance=F_ALLOWANCE)


def draw_several_groups(
    stream: RandomStream, mean: float, sd: float, shape: tuple[int, int], alpha: float
) -> list[FloatArray]:
    """Return groups, to one decimal place, whose F test has a p-value that is clear of `alpha`."""
    k, n = shape
    noise = stream.draw_normal(0, sd, k * n).reshape(shape)
    means = noise.mean(axis=1, keepdims=True)
    target = fdtri(k - 1, k * (n - 1), 1 - draw_p_value(stream, alpha))
    scale = (target / compute_f_tests(list(noise))[0]) ** 0.5
    return list((mean + noise + (scale - 1) * means).round(1))


def build_f_test_part(ask: str, groups: list[FloatArray], group_code: str) -> Part:
    statistic, key = compute_f_tests(groups)
    ordered = sorted(groups, key=np.mean)
    extremes = estimate_mean_difference(ordered[-1], ordered[0])
    return build_p_value_part(
        ask,
        key,
        f"F is {statistic:.2f}. The p-value is the area above it in the shuffled "
        "null distribution, "
        f"or in the F distribution with {len(groups) - 1} and {len(groups) * (len(groups[0]) - 1)} "
        "degrees of freedom.",
        f"{group_code}\npermutation_test(groups, f_statistic).p_value",
        [
            Mistake(
                "Only the extreme groups compared",
                "That compares the highest mean with the lowest, which were picked after seeing "
                "the data. Test all the groups at once.",
                Key(float(np.ravel(extremes.build_test_key(0, "two-sided").value)[0]), 0.002),
            )
        ],
    )


def build_used_cars(stream: RandomStream) -> Variant:
    n = stream.draw_integer(40, 55)
    ages = (1 + 9 * stream.draw_probabilities(n)).round(1)
    prices = stream.draw_normal(22 - stream.draw_uniform(1.1, 1.6) * ages, 1.8, n, decimals=1)
    slope = estimate_coefficients(prices, ages)[1]
    swapped = estimate_coefficients(ages, prices)[1]
    swapped_feedback = "That predicts age from price. The explanatory variable, age, comes first."
    return Variant(
        f"A buyer samples {n} advertisements for one model of used car. The simulated data give "
        "each car's age in years and its price in thousands of euros.",
        {"age": ages, "price": prices},
        [
            ask_number(
                "Find the slope of the least-squares line that predicts price from age.",
                slope.value,
                f"The slope is the correlation times the ratio of the SDs: "
                f"{np.corrcoef(ages, prices)[0, 1]:.3f} × {prices.std(ddof=1):.3f}/"
                f"{ages.std(ddof=1):.3f}.",
                [
                    Mistake("Variables swapped", swapped_feedback, swapped.value),
                    Mistake(
                        "Correlation in place of slope",
                        "That is the correlation, which has no unit.",
                        np.corrcoef(ages, prices)[0, 1],
                    ),
                ],
                code='slope(data["age"], data["price"])',
            ),
            build_interval_part(
                slope,
                0.95,
                "the population slope",
                'confidence_interval((data["age"], data["price"]), slope, method="t", paired=True)',
                [Mistake("Variables swapped", swapped_feedback, swapped.build_interval_key(0.95))],
            ),
            build_choice_part(
                "What does the slope describe?",
                "The difference in mean price between cars that are one year apart in age",
                "A slope compares mean responses at two values of the explanatory variable.",
                {
                    "The exact amount that each car loses in a year": "Single cars scatter around "
                    "the line, and no car was followed over time.",
                    "How closely the points follow the line": "That is what the "
                    "correlation measures.",
                },
            ),
        ],
    )


def draw_linear_response(
    stream: RandomStream, explanatory: FloatArray, mean: float, sd: float, statistic: float
) -> FloatArray:
    """Return a response, to one decimal place, whose slope has the t statistic `statistic`."""
    noise = stream.draw_normal(mean, sd, len(explanatory))
    fit = estimate_coefficients(noise, explanatory)[1]
    change = statistic * fit.standard_error - fit.value
    response: FloatArray = (noise + change * (explanatory - explanatory.mean())).round(1)
    return response


def build_screen_time(stream: RandomStream) -> Variant:
    n = stream.draw_integer(50, 65)
    screen = (1 + 6 * stream.draw_probabilities(n)).round(1)
    statistic = draw_test_statistic(stream, "less", alpha=0.1)
    sleep = draw_linear_response(stream, screen, 7.6, 0.9, statistic)
    correlation = np.corrcoef(screen, sleep)[0, 1]
    columns = 'data["screen"], data["sleep"]'
    p_value = build_t_test_part(
        "Find the one-sided p-value for a negative association.",
        estimate_coefficients(sleep, screen)[1],
        0,
        "less",
        f'association_test(({columns}), correlation, alternative="less").p_value',
    )
    return Variant(
        f"A survey asks {n} teenagers, chosen at random, for their daily hours of screen time and "
        "of sleep. The data are simulated. The researchers expect a negative association.",
        {"screen": screen, "sleep": sleep},
        [
            ask_number(
                "Find the correlation.",
                correlation,
                "Standardise both columns, multiply them row by row, add up, and divide by n − 1.",
                [Mistake("R² in place of r", "That is the correlation squared.", correlation**2)],
                decimals=3,
                code=f"correlation({columns})",
            ),
            p_value,
            build_test_conclusion(
                p_value, 0.1, "more screen time goes with less sleep", "the two are unrelated"
            ),
            build_choice_part(
                "Could a very small p-value show that screens cause a loss of sleep?",
                "No, because screen time was not assigned at random",
                "In an observational study, a confounder such as age could affect both.",
                {
                    "Yes, because the teenagers were chosen at random": "Random sampling lets you "
                    "generalise. Only random assignment rules out confounders.",
                    "Yes, because chance would be ruled out": "Confounding would not be.",
                },
            ),
        ],
    )


def build_bread_flours(stream: RandomStream) -> Variant:
    n, flours = stream.draw_integer(14, 18), ["rye", "spelt", "wheat", "barley"]
    groups = draw_several_groups(stream, 9, 1, (len(flours), n), alpha=0.05)
    statistic = compute_f_tests(groups)[0]
    group_code = 'groups = tuple(rows["height"] for _, rows in data.groupby("flour"))'
    p_value = build_f_test_part("Find the p-value.", groups, group_code)
    return Variant(
        f"A bakery makes {n} loaves with each of four flour blends, in a random order. The "
        "simulated data are the heights of the loaves in cm. Does the blend affect mean height?",
        stack_groups("flour", "height", dict(zip(flours, groups, strict=True))),
        [
            ask_number(
                "Find the F statistic of the analysis of variance.",
                Key(statistic, 0.01),
                "F is the mean square between groups, "
                f"{n * np.var(np.mean(groups, 1), ddof=1):.3f}, "
                f"over the mean square within them, {np.var(groups, 1, ddof=1).mean():.3f}.",
                [
                    Mistake(
                        "Ratio inverted", "Put the variation between groups on top.", 1 / statistic
                    )
                ],
                code=f"{group_code}\nf_statistic(*groups)",
            ),
            p_value,
            build_test_conclusion(
                p_value, 0.05, "at least one blend's mean differs", "all four means are equal"
            ),
        ],
    )


def build_plant_growth(stream: RandomStream) -> Variant:
    design = stream.draw_choice([SLOPE, TWO_MEANS, SEVERAL_MEANS])
    statistic = draw_test_statistic(stream, "two-sided", alpha=0.1)
    ask = (
        "Find the p-value for the null hypothesis that light has no effect, with "
        "no direction assumed."
    )
    if design == SLOPE:
        light = (6 + 10 * stream.draw_probabilities(60)).round(1)
        growth = draw_linear_response(stream, light, 20, 3, statistic)
        data: Table = {"light": light, "growth": growth}
        setting = "a number of hours of light each day, anywhere from 6 to 16"
        reason = "The explanatory variable and the response are both numerical."
        code = 'association_test((data["light"], data["growth"]), slope).p_value'
        estimate = estimate_coefficients(growth, light)[1]
        p_value = build_t_test_part(ask, estimate, 0, "two-sided", code)
    elif design == TWO_MEANS:
        red, blue = draw_two_groups(stream, 20, 3, 30, statistic, decimals=1)
        data = stack_groups("light", "growth", {"red": red, "blue": blue})
        setting, reason = "red or blue light", "There are two separate groups of plants."
        code = write_group_code("light", "growth", "red", "blue")
        code += "\npermutation_test((red, blue), dmeans).p_value"
        p_value = build_t_test_part(ask, estimate_mean_difference(red, blue), 0, "two-sided", code)
    else:
        groups = draw_several_groups(stream, 20, 3, (3, 20), alpha=0.1)
        data = stack_groups(
            "light", "growth", dict(zip(["red", "blue", "white"], groups, strict=True))
        )
        setting, reason = "red, blue or white light", "There are three separate groups of plants."
        code = 'groups = tuple(rows["growth"] for _, rows in data.groupby("light"))'
        p_value = build_f_test_part(ask, groups, code)
    return Variant(
        f"A botanist gives each of 60 basil plants {setting}, assigned at random. The simulated "
        "data give each plant's growth in cm.",
        data,
        [
            build_design_part(
                design, reason, [SLOPE, TWO_MEANS, SEVERAL_MEANS, PAIRED_MEANS, INDEPENDENCE]
            ),
            p_value,
            build_test_conclusion(p_value, 0.1, "light affects mean growth", "light has no effect"),
        ],
    )


PROBLEMS = {
    "used_cars": Problem("Estimate a slope", build_used_cars),
    "screen_time": Problem("Test an association", build_screen_time),
    "bread_flours": Problem("Compare several means", build_bread_flours),
    "plant_growth": Problem("Choose the test for an experiment", build_plant_growth),
}
