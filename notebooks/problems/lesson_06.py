"""Problems for lesson 06: formulas and pivots."""

from scipy.special import chdtri, ndtri, stdtrit

from sampling_lab.homework import (
    Key,
    Mistake,
    Problem,
    RandomStream,
    Variant,
    ask_interval,
    ask_number,
)
from sampling_lab.homework.keys import estimate_mean
from sampling_lab.homework.samples import draw_shifted_sample
from sampling_lab.homework.standard_parts import (
    build_choice_part,
    build_interval_conclusion,
    build_level_mistake,
    build_sd_mistake,
)

NORMAL_FEEDBACK = "That uses the normal curve. The SD is estimated from few values, so use t."


def build_caffeine_doses(stream: RandomStream) -> Variant:
    n, label = stream.draw_integer(6, 10), stream.draw_choice([80, 100, 120])
    doses = draw_shifted_sample(stream, label, 6, n, stream.draw_uniform(-4.8, 4.8), decimals=1)
    estimate = estimate_mean(doses)
    center, error, sd = estimate.value, estimate.standard_error, doses.std(ddof=1)
    t = estimate.get_critical_value(0.95)

    def build_key(margin: float) -> Key:
        return Key((center - margin, center + margin), 0.03)  # for rounded intermediate results

    interval = ask_interval(
        "Find the 95% t interval for the mean amount in all the cans.",
        build_key(t * error),
        f"With {n - 1} degrees of freedom the critical value is {t:.3f}. The interval is "
        f"{center:.2f} ± {t:.3f} × {error:.3f}.",
        [
            Mistake("z in place of t", NORMAL_FEEDBACK, build_key(ndtri(0.975) * error)),
            build_sd_mistake(build_key(t * sd)),
            build_level_mistake(0.95, build_key(estimate.get_critical_value(0.9) * error)),
        ],
        points=2,
        code='confidence_interval(data["caffeine"], method="t")',
    )
    return Variant(
        f"A laboratory measures the caffeine in {n} cans of a drink, chosen at random. The "
        f"simulated data are in mg, from a normal population. The label says {label} mg.",
        {"caffeine": doses},
        [
            ask_number(
                "Find the plug-in standard error of the mean.",
                Key(error, 0.005),
                f"It is s/√n = {sd:.3f}/√{n}.",
                [
                    build_sd_mistake(sd),
                    Mistake(
                        "Divided by n",
                        "That uses an SD that divides by n. The sample SD, s, divides by n − 1.",
                        estimate.bootstrap_error,
                    ),
                ],
                code=f'std(data["caffeine"]) / np.sqrt({n})',
            ),
            interval,
            build_interval_conclusion(
                interval, label, "the mean differs from the label", "the mean equals the label"
            ),
        ],
    )


def build_reaction_summary(stream: RandomStream) -> Variant:
    n, level = stream.draw_integer(8, 16), stream.draw_choice([0.9, 0.95, 0.99])
    center, sd = stream.draw_integer(240, 320), stream.draw_integer(25, 50)
    upper = (1 + level) / 2
    t, z, error = stdtrit(n - 1, upper), ndtri(upper), sd / n**0.5
    quantile = f"stats.t({n - 1}).ppf({upper:g})"
    return Variant(
        f"A report on a simulated study gives only a summary: {n} drivers had a mean reaction time "
        f"of {center} ms, with a standard deviation of {sd} ms. Reaction times are "
        "close to normal.",
        {},
        [
            ask_number(
                f"Find the critical value t* for a two-sided {level:.0%} confidence interval.",
                t,
                f"It has {1 - upper:.1%} of the t distribution with {n - 1} degrees of freedom "
                "above it.",
                [
                    Mistake("z in place of t", NORMAL_FEEDBACK, z),
                    Mistake(
                        "n degrees of freedom", "Use n − 1 degrees of freedom.", stdtrit(n, upper)
                    ),
                    build_level_mistake(level, Key(stdtrit(n - 1, level))),
                ],
                decimals=3,
                code=quantile,
            ),
            ask_number(
                "Find the margin of error of that interval.",
                Key(t * error, 0.1),
                f"It is t* × s/√n = {t:.3f} × {sd}/√{n}.",
                [
                    build_sd_mistake(t * sd),
                    Mistake("z in place of t", NORMAL_FEEDBACK, z * error),
                    Mistake(
                        "Width in place of margin", "The margin is half the width.", 2 * t * error
                    ),
                ],
                decimals=1,
                code=f"{quantile} * {sd} / np.sqrt({n})",
            ),
            build_choice_part(
                "Which quantity has a t distribution?",
                "(x̄ − μ) / (s/√n)",
                "Dividing by an estimated standard error is what makes the tails heavier.",
                {
                    "x̄": "For a normal population, the sample mean is normal.",
                    "(x̄ − μ) / (σ/√n)": "With the true σ, that is standard normal.",
                },
            ),
        ],
    )


def build_tablet_weights(stream: RandomStream) -> Variant:
    n = stream.draw_integer(12, 20)
    weights = stream.draw_normal(500, stream.draw_uniform(3, 6), n, decimals=1)
    variance = weights.var(ddof=1)
    squares = (n - 1) * variance
    upper, lower = chdtri(n - 1, [0.025, 0.975])
    low, high = squares / upper, squares / lower
    level_limits = (squares / chdtri(n - 1, [0.05, 0.95])) ** 0.5
    return Variant(
        f"A pharmacy weighs {n} tablets from one batch, to learn how much they vary. The simulated "
        "data are in mg, from a normal population.",
        {"weight": weights},
        [
            ask_interval(
                "Use the χ² distribution to find a 95% confidence interval for the batch's SD.",
                Key((low**0.5, high**0.5), 0.01),
                f"The pivot (n − 1)s²/σ² lies between {lower:.2f} and {upper:.2f} in 95% of "
                f"samples. Divide (n − 1)s² = {squares:.1f} by each, and take square roots.",
                [
                    Mistake("Variance in place of SD", "Take square roots.", Key((low, high), 0.1)),
                    Mistake(
                        "Pivot not inverted",
                        "That multiplies by the χ² values. Solving the pivot for σ² "
                        "divides by them.",
                        ((variance * lower / (n - 1)) ** 0.5, (variance * upper / (n - 1)) ** 0.5),
                    ),
                    build_level_mistake(0.95, Key(tuple(level_limits), 0.01)),
                ],
                points=2,
                code=f"limits = stats.chi2({n - 1}).ppf([0.975, 0.025])\n"
                f'np.sqrt({n - 1} * var(data["weight"]) / limits)',
            ),
            build_choice_part(
                "What makes (n − 1)s²/σ² a pivot?",
                "Its distribution is the same whatever σ is",
                "So its percentiles can be found without knowing the parameter.",
                {
                    "It can be calculated from the data alone": "It contains the unknown σ.",
                    "Its distribution is symmetric": "The χ² distribution is skewed.",
                },
            ),
        ],
    )


PROBLEMS = {
    "caffeine_doses": Problem("Find a t interval", build_caffeine_doses),
    "reaction_summary": Problem(
        "Find a critical value and a margin of error", build_reaction_summary
    ),
    "tablet_weights": Problem("Use a pivot for a standard deviation", build_tablet_weights),
}
