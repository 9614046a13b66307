"""Problems for lesson 08: when intervals fail."""

import numpy as np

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
from sampling_lab.homework.count_keys import compute_wald_interval, compute_wilson_interval
from sampling_lab.homework.keys import build_probability_key
from sampling_lab.homework.standard_parts import build_choice_part


def build_coverage_study(stream: RandomStream) -> Variant:
    sample_count = stream.draw_choice([500, 1000, 2000])
    low_rate, high_rate = stream.draw_choice([(0.025, 0.025), (0.065, 0.015)])
    counts = stream.draw_counts([low_rate, high_rate, 1 - low_rate - high_rate], sample_count)
    too_low, too_high, hit_count = counts
    coverage = hit_count / sample_count
    error = (coverage * (1 - coverage) / sample_count) ** 0.5
    gap = abs(coverage - 0.95) / error
    short, consistent = (
        "Its true coverage differs from 95%.",
        "The results are consistent with 95%.",
    )
    reversed_feedback = "Compare the gap from 0.95 with two Monte Carlo errors."
    return Variant(
        f"A method for 95% confidence intervals is tried on {sample_count} simulated samples from "
        f"a known population. The interval lies wholly below the parameter {too_low} times, and "
        f"wholly above it {too_high} times.",
        {},
        [
            ask_number(
                "Estimate the method's coverage.",
                coverage,
                f"It contains the parameter in {hit_count} of the {sample_count} samples.",
                [
                    Mistake("Miss rate", "That is the proportion that miss.", 1 - coverage),
                    Mistake(
                        "One side only",
                        "Count the misses on both sides.",
                        1 - too_low / sample_count,
                    ),
                ],
                decimals=3,
                is_proportion=True,
                code=f"1 - ({too_low} + {too_high}) / {sample_count}",
            ),
            ask_number(
                "Find the Monte Carlo error (the standard error) of that estimate.",
                Key(error, 0.0001, [(0.95 * 0.05 / sample_count) ** 0.5]),
                f"The coverage is a proportion, so its standard error is √({coverage:.3f} × "
                f"{1 - coverage:.3f}/{sample_count}).",
                [
                    Mistake(
                        "SD in place of SE",
                        "Divide by the number of samples.",
                        error * sample_count**0.5,
                    )
                ],
                decimals=4,
                code=f"np.sqrt({coverage:g} * {1 - coverage:g} / {sample_count})",
            ),
            ask_conclusion(
                "What do you conclude about the method?",
                short if gap > 2 else consistent,
                f"The estimate is {gap:.1f} Monte Carlo errors from 0.95. Chance rarely gives more "
                "than 2.",
                [
                    Mistake(
                        "Decision reversed", reversed_feedback, consistent if gap > 2 else short
                    ),
                    Mistake(
                        "Simulation taken as exact",
                        "A simulation gives an estimate. It cannot show an exact value.",
                        "Its true coverage is exactly the estimate.",
                    ),
                ],
                # A gap within 0.7 errors of the usual limit of 2 is a matter of judgement.
                evidence=ask_number("Gap", Key(gap, 0.7), ""),
                threshold=2,
            ),
        ],
    )


def build_rare_reactions(stream: RandomStream) -> Variant:
    n, count = stream.draw_integer(40, 90), stream.draw_integer(1, 3)
    wald_low, wald_high = compute_wald_interval(count, n, 0.95)
    return Variant(
        f"In a simulated trial of a skin cream, {count} of {n} volunteers had an "
        "allergic reaction.",
        {},
        [
            ask_interval(
                "Find the 95% Wilson interval for the probability of a reaction.",
                Key(compute_wilson_interval(count, n, 0.95), 0.001),
                f"It holds each p from which {count}/{n} is within 1.96 standard errors, where the "
                f"standard error is √(p(1 − p)/{n}).",
                [
                    Mistake(
                        "z interval for a rare event",
                        "That is the estimate ± 1.96 standard errors, which fails for rare events.",
                        Key((wald_low, wald_high), 0.002, [(max(wald_low, 0), wald_high)]),
                    )
                ],
                decimals=3,
                points=2,
                code=f'confidence_interval([1] * {count} + [0] * {n - count}, method="wilson")',
            ),
            ask_number(
                "What proportion of bootstrap resamples would contain no reaction at all?",
                build_probability_key((1 - count / n) ** n),
                f"Each of the {n} draws has no reaction with probability {n - count}/{n}. So many "
                "resamples give exactly 0 that the percentile interval starts there.",
                [Mistake("One draw only", f"A resample has {n} draws.", 1 - count / n)],
                decimals=3,
                is_proportion=True,
                code=f"mean(bootstrap([1] * {count} + [0] * {n - count}, mean) == 0)",
            ),
        ],
    )


def build_claim_sizes(stream: RandomStream) -> Variant:
    n, center = stream.draw_integer(12, 20), stream.draw_integer(400, 900)
    error = round(center / n**0.5 * stream.draw_uniform(0.9, 1.1))
    lower, upper = stream.draw_uniform(-4.2, -3, 2), stream.draw_uniform(1.5, 1.9, 2)
    limits = center - error * np.array([upper, lower])
    return Variant(
        f"A simulated sample of {n} insurance claims is strongly skewed to the right. Its mean is "
        f"{center} euros, with a standard error of {error}. In the bootstrap, the 2.5th and 97.5th "
        f"percentiles of the t statistic are {lower} and {upper}.",
        {},
        [
            ask_interval(
                "Find the 95% bootstrap-t interval for the mean claim.",
                (limits[0], limits[1]),
                f"The mean is the estimate minus t × SE. So the limits are {center} − {upper} × "
                f"{error} and {center} + {-lower} × {error}.",
                [
                    Mistake(
                        "Errors not mirrored",
                        "That adds t × SE. Subtract it: a low t statistic means that the parameter "
                        "is above the estimate.",
                        (center + lower * error, center + upper * error),
                    )
                ],
                decimals=0,
                points=2,
                code=f"{center} - {error} * np.array([{upper}, {lower}])",
            ),
            build_choice_part(
                "For such data, how does an ordinary t interval usually miss?",
                "It lies wholly below the population mean",
                "A sample without a large claim has both a low mean and a small standard error.",
                {
                    "It lies wholly above the population mean": "A sample with a very large claim "
                    "also has a large standard error, so its interval is wide.",
                    "It misses equally often on each side": "That needs a symmetric population.",
                },
            ),
        ],
    )


PROBLEMS = {
    "coverage_study": Problem("Estimate coverage and its Monte Carlo error", build_coverage_study),
    "rare_reactions": Problem("Find an interval for a rare event", build_rare_reactions),
    "claim_sizes": Problem("Find a bootstrap-t interval", build_claim_sizes),
}
