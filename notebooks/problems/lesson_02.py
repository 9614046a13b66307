"""Problems for lesson 02: sampling distributions."""

import numpy as np
from scipy.special import ndtr

from sampling_lab.homework import Key, Mistake, Problem, RandomStream, Variant, ask_number
from sampling_lab.homework.keys import build_probability_key, build_spread_key
from sampling_lab.homework.samples import draw_skewed_sample
from sampling_lab.homework.standard_parts import build_choice_part, build_sd_mistake


def build_cereal_boxes(stream: RandomStream) -> Variant:
    mu, sigma = stream.draw_choice([375, 500, 750]), stream.draw_integer(6, 14)
    n = stream.draw_integer(9, 30)
    error = sigma / n**0.5
    cutoff = round(mu - stream.draw_uniform(0.8, 2) * error, 1)
    z = (cutoff - mu) / error
    means = f"means = sampling_distribution(stats.norm({mu}, {sigma}), mean, {n})"
    return Variant(
        f"A simulated machine fills cereal boxes. Their weights are normal, with mean {mu} g and "
        f"standard deviation {sigma} g. An inspector weighs {n} boxes, chosen at random.",
        {},
        [
            ask_number(
                "Find the standard error of the sample mean.",
                build_spread_key(error),
                f"The standard error is σ/√n = {sigma}/√{n}. The SD of many "
                "simulated means agrees.",
                [
                    build_sd_mistake(sigma),
                    Mistake("Divided by n", "Divide by the square root of n.", sigma / n),
                ],
                code=f"{means}\nstd(means)",
            ),
            ask_number(
                f"Find the probability that the sample mean is below {cutoff} g.",
                build_probability_key(ndtr(z), allowance=0.02),
                f"{cutoff} g is {-z:.2f} standard errors below {mu} g. The probability is the area "
                "of the sampling distribution to the left of it.",
                [
                    build_sd_mistake(build_probability_key(ndtr((cutoff - mu) / sigma))),
                    Mistake("Wrong tail", f"That is the area above {cutoff} g.", ndtr(-z)),
                ],
                decimals=3,
                is_proportion=True,
                code=f"{means}\nmean(means < {cutoff})",
            ),
        ],
    )


def build_loan_lengths(stream: RandomStream) -> Variant:
    size, n = 60, stream.draw_integer(16, 30)
    days = draw_skewed_sample(stream, stream.draw_uniform(10, 16), 0.5, size, decimals=0)
    error = days.std() / n**0.5
    means = f'means = sampling_distribution(data["days"], mean, {n}, replace=True)'
    return Variant(
        f"A small library made {size} loans last month. The simulated data are this whole "
        f"population: the length of each loan in days. Samples of {n} loans are drawn from it "
        "with replacement.",
        {"days": days.astype(int)},
        [
            ask_number(
                "Find the mean of the sampling distribution of the sample mean.",
                Key(days.mean(), 0.04 * error),
                "The sample mean is unbiased, so its distribution is centred on the "
                "population mean.",
                [Mistake("Median in place of mean", "That is the median.", float(np.median(days)))],
                code=f"{means}\nmean(means)",
            ),
            ask_number(
                "Find the standard error of the sample mean.",
                build_spread_key(error, [days.std(ddof=1) / n**0.5]),
                f"The population SD is {days.std():.2f}, and σ/√n = {days.std():.2f}/√{n}.",
                [
                    build_sd_mistake(build_spread_key(days.std(), [days.std(ddof=1)])),
                    Mistake(
                        "Population size in place of n",
                        f"That uses the size of the population. Each sample has {n} loans.",
                        days.std() / size**0.5,
                    ),
                    Mistake(
                        "Sampled without replacement",
                        "That samples without replacement. Pass replace=True.",
                        error * ((size - n) / (size - 1)) ** 0.5,
                    ),
                ],
                code=f"{means}\nstd(means)",
            ),
            build_choice_part(
                "You simulate ten times as many samples. What happens to the "
                "sampling distribution?",
                "Its histogram gets smoother, and its spread stays the same",
                "The number of samples sets how well you see the distribution. Only the sample "
                "size changes the distribution itself.",
                {
                    "It gets narrower": "That takes larger samples, not more of them.",
                    "It gets closer to normal": "That takes larger samples, not more of them.",
                    "It looks more like the population": "It shows means, not single loans.",
                },
            ),
        ],
    )


def build_call_lengths(stream: RandomStream) -> Variant:
    n, factor = 10 * stream.draw_integer(4, 12), stream.draw_choice([3, 4, 5])
    error = stream.draw_uniform(0.4, 0.9, decimals=2)
    return Variant(
        "At a simulated call centre most calls are short, and a few are very long. For random "
        f"samples of {n} calls, the standard error of the mean length is {error} minutes.",
        {},
        [
            ask_number(
                "Find the standard deviation of the lengths of single calls.",
                Key(error * n**0.5, 0.02),
                f"The standard error is σ/√n, so σ = {error} × √{n}.",
                [
                    Mistake("Multiplied by n", "Multiply by the square root of n.", error * n),
                    Mistake("Divided by √n", "Single calls vary more than means.", error / n**0.5),
                ],
                code=f"{error} * np.sqrt({n})",
            ),
            ask_number(
                f"What sample size would divide the standard error by {factor}?",
                n * factor**2,
                f"The standard error falls with √n, so n must be {factor}² times as large.",
                [
                    Mistake(
                        "Square root forgotten",
                        "The standard error falls with the square root of n, not with n.",
                        n * factor,
                    )
                ],
                decimals=0,
                code=f"{n} * {factor} ** 2",
            ),
            build_choice_part(
                "With that larger sample size, which distribution is close to normal?",
                "The means of many such samples",
                "The central limit theorem is about the sampling distribution of the mean.",
                {
                    "The calls in one sample": "A large sample is as skewed as its population.",
                    "The calls in the population": "Sampling does not change the population.",
                },
            ),
        ],
    )


PROBLEMS = {
    "cereal_boxes": Problem("Find a standard error and a tail area", build_cereal_boxes),
    "loan_lengths": Problem("Simulate a sampling distribution", build_loan_lengths),
    "call_lengths": Problem("Relate standard error to sample size", build_call_lengths),
}
