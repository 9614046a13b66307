"""Problems for lesson 14: how the sample was drawn."""

import math

import numpy as np
from scipy.special import ndtri

from sampling_lab.homework import Key, Mistake, Problem, RandomStream, Variant, ask_number
from sampling_lab.homework.keys import build_spread_key, estimate_mean
from sampling_lab.homework.standard_parts import build_choice_part

SAMPLE_DESIGNS = {
    "A simple random sample": "In that, every set of individuals is equally likely to be chosen.",
    "A stratified sample": "In that, some individuals are drawn from every group.",
    "A cluster sample": "In that, some groups are drawn, and all their members are measured.",
    "A convenience sample": "In that, no random draw decides who is included.",
}


def build_survey_size(stream: RandomStream) -> Variant:
    level, margin = stream.draw_choice([0.9, 0.95, 0.99]), stream.draw_integer(4, 10) / 200
    z = ndtri((1 + level) / 2)
    exact = (z / margin) ** 2 / 4
    # Textbooks round the critical value in several ways.
    rounded_values = {0.9: [1.64, 1.65], 0.95: [1.96, 2], 0.99: [2.57, 2.58]}[level]
    alternatives = [math.ceil((value / margin) ** 2 / 4) for value in rounded_values]
    return Variant(
        "A simulated city of two million adults plans a simple random sample, to estimate the "
        "proportion who cycle to work. Nothing is known about that proportion yet.",
        {},
        [
            ask_number(
                "What sample size ensures a margin of error of at most "
                f"{100 * margin:g} percentage "
                f"points, with {level:.0%} confidence?",
                Key(math.ceil(exact), 0, alternatives),
                f"The margin is largest when p = 0.5. Then n = ({z:.3f} × 0.5/{margin})² = "
                f"{exact:.1f}, which is rounded up.",
                [
                    Mistake(
                        "Not squared", "The margin falls with √n, so square.", math.ceil(exact**0.5)
                    ),
                    Mistake(
                        "Width in place of margin",
                        "The margin of error is already half of the interval's width.",
                        Key(4 * exact, 4),
                    ),
                ],
                decimals=0,
                points=2,
                code=f"np.ceil((stats.norm.ppf({(1 + level) / 2:g}) * 0.5 / {margin}) ** 2)",
            ),
            build_choice_part(
                "Cyclists turn out to be more likely to reply. What would a larger sample do?",
                "Reduce the standard error, but not the bias",
                "Non-response bias does not shrink with the sample size.",
                {
                    "Reduce the bias, but not the standard error": "The standard "
                    "error falls with √n.",
                    "Reduce both": "Cyclists would be over-represented by just as much.",
                },
            ),
        ],
    )


def build_water_use(stream: RandomStream) -> Variant:
    households = 100 * np.array(
        [stream.draw_integer(*limits) for limits in [(55, 75), (20, 30), (5, 10)]]
    )
    n = 10 * stream.draw_integer(4, 8)
    means = stream.draw_normal([210, 330, 520], 15, 3, decimals=0)
    sds = stream.draw_normal([50, 80, 140], 6, 3, decimals=0)
    weights = households / households.sum()
    error = math.sqrt((weights**2 * sds**2).sum() / n)
    corrected_error = math.sqrt((weights**2 * sds**2 * (1 - n / households)).sum() / n)
    weight_code = 'weights = data["households"] / data["households"].sum()'
    weight_feedback = "That gives each type the same weight. Weight it by its number of households."
    return Variant(
        f"A town draws {n} households at random from each of three types of home. The simulated "
        "data give the number of households of each type in the town, and the mean and SD of daily "
        "water use, in litres, in each sample.",
        {
            "home": ["flat", "terrace", "detached"],
            "households": households,
            "mean": means.astype(int),
            "sd": sds.astype(int),
        },
        [
            build_choice_part(
                "What kind of sample is this?",
                "A stratified sample",
                "The types of home are strata, and each is sampled separately.",
                SAMPLE_DESIGNS,
            ),
            ask_number(
                "Estimate the mean daily use of all the town's households.",
                Key(weights @ means, 0.5),
                "The weights are "
                f"{', '.join(f'{weight:.3f}' for weight in weights)}. Multiply each "
                "mean by its weight, and add.",
                [Mistake("Weights ignored", weight_feedback, means.mean())],
                decimals=1,
                code=f'{weight_code}\n(weights * data["mean"]).sum()',
            ),
            ask_number(
                "Find the standard error of that estimate.",
                build_spread_key(error, [corrected_error]),
                f"Each mean has standard error SD/√{n}. Multiply each by its weight, add the "
                "squares, and take the square root.",
                [
                    Mistake(
                        "Standard errors added",
                        "Variances add, not standard errors. Square each weighted error first.",
                        weights @ sds / n**0.5,
                    ),
                    Mistake("Weights ignored", weight_feedback, math.sqrt((sds**2).sum() / n) / 3),
                ],
                code=f'{weight_code}\nnp.sqrt(((weights * data["sd"]) ** 2).sum() / {n})',
            ),
        ],
    )


def build_class_scores(stream: RandomStream) -> Variant:
    class_count, class_size = stream.draw_integer(10, 12), 6
    class_means = np.repeat(stream.draw_normal(64, 9, class_count), class_size)
    scores = stream.draw_normal(class_means, 5, len(class_means), decimals=0)
    by_class = estimate_mean(scores.reshape(class_count, class_size).mean(axis=1))
    return Variant(
        f"A large language school picks {class_count} of its classes at random, and tests all "
        f"{class_size} students in each. The simulated data give each student's class and score.",
        {
            "class": np.repeat(np.arange(1, class_count + 1), class_size),
            "score": scores.astype(int),
        },
        [
            build_choice_part(
                "What kind of sample is this?",
                "A cluster sample",
                "Whole classes were drawn, and the other classes were not sampled at all.",
                SAMPLE_DESIGNS,
            ),
            ask_number(
                "Estimate the standard error of the mean score.",
                by_class.build_error_key(),
                f"The {class_count} class means are the independent pieces of information. Divide "
                f"their SD, {by_class.standard_error * class_count**0.5:.2f}, by "
                f"√{class_count}, or "
                "resample whole classes.",
                [
                    Mistake(
                        "Clusters ignored",
                        "That treats the students as independent. Classmates are alike, so work "
                        "with whole classes.",
                        estimate_mean(scores).build_error_key(),
                    )
                ],
                points=2,
                code=f'std(data.groupby("class")["score"].mean()) / np.sqrt({class_count})',
            ),
        ],
    )


PROBLEMS = {
    "survey_size": Problem("Choose a sample size", build_survey_size),
    "water_use": Problem("Weight a sample of unequal groups", build_water_use),
    "class_scores": Problem("Match the standard error to the sampling", build_class_scores),
}
