"""Problems for lesson 01: estimators."""

import numpy as np

from sampling_lab.homework import (
    Key,
    Mistake,
    Problem,
    RandomStream,
    Variant,
    ask_choice,
    ask_number,
)
from sampling_lab.homework.samples import draw_skewed_sample
from sampling_lab.homework.standard_parts import build_choice_part


def build_battery_lives(stream: RandomStream) -> Variant:
    n = stream.draw_integer(8, 12)
    hours = stream.draw_normal(stream.draw_uniform(18, 30), 3, n, decimals=1)
    mean, variance = hours.mean(), hours.var(ddof=1)
    divisor_feedback = "That divides by n. A sample variance divides by n − 1."
    return Variant(
        f"A laboratory runs {n} batteries, chosen at random from one day's production, until they "
        "are empty. The simulated data are their lives in hours.",
        {"hours": hours},
        [
            ask_number(
                "Estimate the mean life of all the batteries made that day.",
                mean,
                f"The sample mean is the total, {hours.sum():.1f}, divided by {n}.",
                [
                    Mistake(
                        "Median in place of mean", "That is the median.", float(np.median(hours))
                    )
                ],
                code='mean(data["hours"])',
            ),
            ask_number(
                "Find the sample standard deviation.",
                variance**0.5,
                f"The squared distances from the mean add up to {variance * (n - 1):.2f}. Dividing "
                f"by {n - 1} gives the variance, {variance:.3f}. The SD is its square root.",
                [
                    Mistake("Divided by n", divisor_feedback, hours.std()),
                    Mistake("Variance in place of SD", "Take the square root.", variance),
                ],
                code='std(data["hours"])',
            ),
            build_choice_part(
                "Which term describes the mean life of all the batteries made that day?",
                "A parameter",
                "It describes the population. It is fixed, although nobody knows its value.",
                {
                    "A statistic": "A statistic is calculated from a sample.",
                    "An estimator": "An estimator is a rule that is applied to a sample.",
                    "An estimate": "An estimate is the number that one sample gives.",
                },
            ),
        ],
    )


def build_flat_rents(stream: RandomStream) -> Variant:
    n = 2 * stream.draw_integer(5, 7)
    rents = draw_skewed_sample(stream, stream.draw_uniform(700, 1100), 0.35, n, decimals=-1)
    ordered, largest = np.sort(rents), rents.max()
    lower, upper = ordered[n // 2 - 1 : n // 2 + 1]
    return Variant(
        f"A housing office samples {n} flats in a city. The simulated data are their monthly "
        "rents in euros.",
        {"rent": rents.astype(int)},
        [
            ask_number(
                "Estimate the median rent in the city.",
                (lower + upper) / 2,
                f"In order, the two middle rents are {lower:.0f} and {upper:.0f}. The median is "
                "halfway between them.",
                [
                    Mistake("Mean in place of median", "That is the mean.", rents.mean()),
                    Mistake(
                        "Values not sorted",
                        "That is the middle of the table. Sort the values first.",
                        rents[n // 2 - 1 : n // 2 + 1].mean(),
                    ),
                ],
                decimals=0,
                code='median(data["rent"])',
            ),
            ask_number(
                f"Suppose that the highest rent, {largest:.0f}, is typed as {10 * largest:.0f}. "
                "By how much does the sample mean rise?",
                9 * largest / n,
                f"The total rises by {9 * largest:.0f}, and the mean is the total divided by {n}.",
                [
                    Mistake(
                        "New mean in place of its change",
                        "That is the new mean. Subtract the old one.",
                        rents.mean() + 9 * largest / n,
                    )
                ],
                decimals=1,
                code=f'9 * data["rent"].max() / {n}',
            ),
            build_choice_part(
                "What does that typing error do to the sample median?",
                "It does not change",
                "The highest value is still the highest, so the middle values stay the same.",
                {
                    "It rises as much as the mean": "Only the mean uses the size of every value.",
                    "It rises, but less than the mean": "Do the two middle values change?",
                },
            ),
        ],
    )


def build_taxi_numbers(stream: RandomStream) -> Variant:
    total, n, sample_count = 50 * stream.draw_integer(6, 16), stream.draw_integer(4, 6), 20
    samples = np.ceil(total * stream.draw_probabilities(n * sample_count)).reshape(-1, n)
    estimates = samples.max(axis=1)
    bias, sd = estimates.mean() - total, estimates.std(ddof=1)
    return Variant(
        f"A city's {total} taxis are numbered from 1. A visitor who does not know the total notes "
        f"the next {n} taxis that pass, and uses the highest number as an estimate. The data are "
        f"the estimates of {sample_count} simulated visitors.",
        {"estimate": estimates.astype(int)},
        [
            ask_number(
                "Use the data to estimate the bias of this estimator.",
                bias,
                f"Bias is the mean estimate minus the parameter: {estimates.mean():.2f} − {total}.",
                [
                    Mistake("Sign of bias", "Subtract the parameter from the mean.", -bias),
                    Mistake(
                        "Mean in place of bias",
                        "That is the mean estimate. How far is it from the parameter?",
                        estimates.mean(),
                    ),
                ],
                decimals=1,
                code=f'mean(data["estimate"]) - {total}',
            ),
            ask_number(
                "Use the data to estimate its standard error.",
                Key(sd, alternatives=[estimates.std()]),
                "The standard error is the standard deviation of the estimates.",
                [
                    Mistake(
                        "Divided by the number of samples",
                        "Each row is already an estimate, so their SD is the standard error.",
                        sd / sample_count**0.5,
                    ),
                    Mistake("Variance in place of SD", "Take the square root.", sd**2),
                ],
                decimals=1,
                code='std(data["estimate"])',
            ),
            ask_choice(
                "Why is this estimator biased?",
                "It can fall below the total but never above it.",
                "Its errors are all zero or negative, so they cannot average to zero.",
                [
                    Mistake(
                        "Bias confused with variability",
                        "An unbiased estimator varies too. Bias is about its average.",
                        "It gives different values in different samples.",
                    ),
                    Mistake(
                        "Bias blamed on the simulation",
                        "More visitors would measure the bias better, but not remove it.",
                        "Too few visitors were simulated.",
                    ),
                ],
            ),
        ],
    )


PROBLEMS = {
    "battery_lives": Problem("Estimate a mean and a standard deviation", build_battery_lives),
    "flat_rents": Problem("Compare the median with the mean", build_flat_rents),
    "taxi_numbers": Problem("Measure bias and standard error", build_taxi_numbers),
}
