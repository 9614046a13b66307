"""Problems for lesson 03: the bootstrap."""

import numpy as np
from scipy.special import bdtrc

from sampling_lab.homework import (
    Key,
    Mistake,
    Problem,
    RandomStream,
    Variant,
    ask_choice,
    ask_interval,
    ask_number,
)
from sampling_lab.homework.keys import (
    NOISE_MULTIPLIER,
    build_probability_key,
    build_spread_key,
    estimate_mean,
)
from sampling_lab.homework.parts import RESAMPLE_COUNT
from sampling_lab.homework.samples import draw_skewed_sample
from sampling_lab.homework.standard_parts import (
    build_choice_part,
    build_level_mistake,
    build_sd_mistake,
)
from sampling_lab.homework.stream import FloatArray


def build_data_percentile_mistake(sample: FloatArray, level: float) -> Mistake:
    low, high = np.quantile(sample, [(1 - level) / 2, (1 + level) / 2])
    return Mistake(
        "Percentiles of the data",
        "Those are percentiles of the data. Take percentiles of the bootstrap distribution.",
        (low, high),
    )


def build_seedling_heights(stream: RandomStream) -> Variant:
    n = stream.draw_integer(32, 45)
    heights = stream.draw_normal(stream.draw_uniform(18, 30), 4, n, decimals=1)
    estimate = estimate_mean(heights)
    error, center = estimate.bootstrap_error, estimate.value
    means = 'means = bootstrap(data["height"], mean)'
    # The solution shows the bootstrap's results, and the formulas' are accepted too.
    error_key = build_spread_key(error, [estimate.standard_error])
    t_key, margin = estimate.build_interval_key(0.95), 1.96 * error
    interval_key = Key(
        (center - margin, center + margin), t_key.tolerance, [t_key.value, *t_key.alternatives]
    )
    return Variant(
        f"A nursery measures {n} tomato seedlings, chosen at random from a large greenhouse. The "
        "simulated data are their heights in cm.",
        {"height": heights},
        [
            ask_number(
                "Use the bootstrap to estimate the standard error of the mean height.",
                error_key,
                f"Draw {n} heights with replacement and take their mean, many times. The SD of "
                f"those means is about {error:.2f}. The formula s/√n gives slightly more.",
                [build_sd_mistake(Key(heights.std(ddof=1), 0.1))],
                code=f"{means}\nstd(means)",
            ),
            ask_interval(
                "Find a 95% percentile interval for the mean height in the greenhouse.",
                interval_key,
                "Take the 2.5th and 97.5th percentiles of the bootstrap means. They lie about two "
                f"standard errors either side of the sample mean, {center:.2f}.",
                [
                    build_data_percentile_mistake(heights, 0.95),
                    build_level_mistake(0.95, estimate.build_interval_key(0.9)),
                ],
                points=2,
                code=f"{means}\nnp.percentile(means, [2.5, 97.5])",
            ),
            build_choice_part(
                "Where is the bootstrap distribution centred?",
                "On the sample mean",
                "Resamples come from the sample, so their means vary around its mean.",
                {
                    "On the population mean": "The bootstrap sees only the sample.",
                    "Between the two": "Resampling adds no information about the population mean.",
                },
            ),
        ],
    )


def build_repair_costs(stream: RandomStream) -> Variant:
    n = 2 * stream.draw_integer(12, 17) + 1
    costs = draw_skewed_sample(stream, stream.draw_uniform(60, 120), 0.6, n, decimals=0)
    # A resample's median is at most the k-th value if over half of its draws are.
    ordered, cumulative = np.sort(costs), bdtrc(n // 2, n, np.arange(1, n + 1) / n)
    probabilities = np.diff(cumulative, prepend=0)
    deviations = ordered - probabilities @ ordered
    variance, fourth_moment = probabilities @ deviations**2, probabilities @ deviations**4
    error_noise = ((fourth_moment - variance**2) / (4 * variance * RESAMPLE_COUNT)) ** 0.5
    tail_noise = NOISE_MULTIPLIER * (0.05 * 0.95 / RESAMPLE_COUNT) ** 0.5
    interval, *alternatives = [
        tuple(ordered[np.searchsorted(cumulative, [0.05 + shift, 0.95 + shift])])
        for shift in (0, -tail_noise, tail_noise)
    ]
    mean_estimate = estimate_mean(costs)
    mean_feedback = "That is for the mean. Take the median of each resample."
    medians = 'medians = bootstrap(data["cost"], median)'
    return Variant(
        f"A bicycle shop samples {n} of last year's repairs. The simulated data are their costs "
        "in euros. The owner wants to know the median cost of all the repairs.",
        {"cost": costs.astype(int)},
        [
            ask_number(
                "Use the bootstrap to estimate the standard error of the sample median.",
                Key(variance**0.5, NOISE_MULTIPLIER * error_noise),
                f"The sample median is {np.median(costs):.0f}. Take the median of each of many "
                "resamples. The SD of those medians is the standard error.",
                [
                    Mistake(
                        "Mean in place of median", mean_feedback, mean_estimate.build_error_key()
                    ),
                    build_sd_mistake(Key(costs.std(ddof=1), 1)),
                ],
                decimals=1,
                code=f"{medians}\nstd(medians)",
            ),
            ask_interval(
                "Find a 90% percentile interval for the median cost.",
                Key(interval, 0, alternatives),
                "Take the 5th and 95th percentiles of the bootstrap medians. Each is a value from "
                "the sample, because the sample size is odd.",
                [
                    build_data_percentile_mistake(costs, 0.9),
                    Mistake(
                        "Mean in place of median",
                        mean_feedback,
                        mean_estimate.build_interval_key(0.9),
                    ),
                ],
                decimals=0,
                points=2,
                code=f"{medians}\nnp.percentile(medians, [5, 95])",
            ),
        ],
    )


def build_puppy_weights(stream: RandomStream) -> Variant:
    n = stream.draw_integer(4, 7)
    weights = np.cumsum([stream.draw_integer(3, 25) for _ in range(n)]) + 300
    rows = list(range(n))
    miss_probability = (1 - 1 / n) ** n

    def format_resample(indices: list[int], extra: str = "") -> str:
        return ", ".join(str(weights[index]) for index in indices) + extra

    return Variant(
        f"A vet weighs a sample of {n} newborn puppies. The simulated data are their weights in "
        "grams.",
        {"weight": weights},
        [
            ask_choice(
                "Which of these could be a bootstrap resample?",
                format_resample([rows[-1], *rows[:-2], rows[-1]]),
                f"A resample has {n} values, all from the sample, and may repeat some.",
                [
                    Mistake(
                        "Resample of another size",
                        "A resample is the same size as the sample.",
                        format_resample([rows[1], *rows[2:-1], rows[1]]),
                    ),
                    Mistake(
                        "Resample with a new value",
                        "A resample holds only values that are in the sample.",
                        format_resample([*rows[2:], rows[0]], f", {weights[0] + 1}"),
                    ),
                ],
            ),
            ask_number(
                "Find the probability that a resample leaves out the heaviest puppy.",
                build_probability_key(miss_probability),
                f"Each draw misses that puppy with probability {n - 1}/{n}, and the {n} draws are "
                "independent. You can also count how often simulated resamples miss it.",
                [
                    Mistake("One draw only", f"A resample has {n} draws.", 1 - 1 / n),
                    Mistake(
                        "Opposite event",
                        "That is the probability that the resample includes it.",
                        1 - miss_probability,
                    ),
                    Mistake("Resampled without replacement", "Resample with replacement.", 0),
                ],
                decimals=3,
                is_proportion=True,
                code=f'mean(bootstrap(data["weight"], np.max) < {weights[-1]})',
            ),
        ],
    )


PROBLEMS = {
    "seedling_heights": Problem("Bootstrap a mean", build_seedling_heights),
    "repair_costs": Problem("Bootstrap a median", build_repair_costs),
    "puppy_weights": Problem("Recognise a resample", build_puppy_weights),
}
