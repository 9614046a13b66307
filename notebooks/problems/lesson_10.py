"""Problems for lesson 10: testing a claim."""

from scipy.special import ndtr, ndtri

from sampling_lab.homework import Key, Mistake, Problem, RandomStream, Variant, ask_number
from sampling_lab.homework.keys import (
    build_probability_key,
    compute_quantile_tolerance,
    estimate_mean,
)
from sampling_lab.homework.samples import draw_shifted_sample, draw_test_statistic
from sampling_lab.homework.standard_parts import (
    build_choice_part,
    build_sd_mistake,
    build_t_test_part,
    build_test_conclusion,
)


def build_coffee_bags(stream: RandomStream) -> Variant:
    n, label = stream.draw_integer(36, 50), stream.draw_choice([250, 340, 500])
    weights = draw_shifted_sample(stream, label, 5, n, draw_test_statistic(stream, "less"), 1)
    p_value = build_t_test_part(
        "Find the p-value for the inspector's suspicion.",
        estimate_mean(weights),
        label,
        "less",
        f'simulation_test(data["weight"], null={label}, alternative="less").p_value',
    )
    return Variant(
        f"Bags of coffee are labelled {label} g. An inspector suspects that they are too light on "
        f"average, and then weighs {n} bags, chosen at random. The simulated data are in grams.",
        {"weight": weights},
        [
            build_choice_part(
                "What is the alternative hypothesis?",
                f"The mean of all the bags is below {label} g",
                "The alternative is the suspicion, stated about the population.",
                {
                    f"The mean of all the bags is {label} g": "That is the null hypothesis.",
                    f"The mean of the sample is below {label} g": "A hypothesis is about a "
                    "parameter. The sample mean is known.",
                },
            ),
            p_value,
            build_test_conclusion(
                p_value,
                0.05,
                f"the mean weight is below {label} g",
                f"the mean weight is {label} g",
            ),
        ],
    )


def build_oven_temperatures(stream: RandomStream) -> Variant:
    n, setting = stream.draw_integer(55, 70), stream.draw_choice([180, 200, 220])
    statistic = draw_test_statistic(stream, "two-sided", alpha=0.1)
    temperatures = draw_shifted_sample(stream, setting, 4, n, statistic, decimals=1)
    estimate = estimate_mean(temperatures)
    t = (estimate.value - setting) / estimate.standard_error
    p_value = build_t_test_part(
        "Find the two-sided p-value.",
        estimate,
        setting,
        "two-sided",
        f'simulation_test(data["temperature"], null={setting}).p_value',
    )
    return Variant(
        f"A factory sets {n} new ovens, chosen at random, to {setting} °C. The simulated data are "
        "the temperatures that they reach. An error in either direction would matter.",
        {"temperature": temperatures},
        [
            ask_number(
                f"Find the t statistic for the null hypothesis that the mean is {setting} °C.",
                Key(t, 0.02),
                f"It is (x̄ − {setting})/(s/√n) = {estimate.value - setting:.3f}/"
                f"{estimate.standard_error:.3f}.",
                [
                    build_sd_mistake(t / n**0.5),
                    Mistake("Sign reversed", "Subtract the null value from the sample mean.", -t),
                ],
                code=f'x = data["temperature"]\n(mean(x) - {setting}) / (std(x) / np.sqrt({n}))',
            ),
            p_value,
            build_test_conclusion(
                p_value, 0.1, "the mean differs from the setting", "the mean equals the setting"
            ),
        ],
    )


def build_reading_programme(stream: RandomStream) -> Variant:
    n, gain = 10 * stream.draw_integer(5, 12), stream.draw_uniform(2, 4, decimals=1)
    error = 15 / n**0.5
    cutoff = 100 + ndtri(0.95) * error
    power = float(ndtr((100 + gain - cutoff) / error))
    return Variant(
        "In a simulated country, reading scores are normal with mean 100 and standard deviation "
        f"15. A school will try a new programme on {n} pupils, and test whether their mean is "
        "above 100, one-sided at the 5% significance level.",
        {},
        [
            ask_number(
                "Above which sample mean will the null hypothesis be rejected?",
                Key(cutoff, compute_quantile_tolerance(0.95, error)),
                f"If the null hypothesis is true, the sample mean has standard error 15/√{n} = "
                f"{error:.3f}. Its 95th percentile is 1.645 standard errors above 100.",
                [
                    build_sd_mistake(100 + ndtri(0.95) * 15),
                    Mistake(
                        "Two tails in place of one",
                        "That leaves 2.5% above it. A one-sided test puts all 5% there.",
                        100 + ndtri(0.975) * error,
                    ),
                ],
                code=f"np.percentile(sampling_distribution(stats.norm(100, 15), mean, {n}), 95)",
            ),
            ask_number(
                f"Find the power of the test, if the programme really adds {gain} points.",
                # `power` simulates 2,000 studies by default.
                Key(power, 0.05),
                f"Sample means then centre on {100 + gain}. The power is the proportion of them "
                f"above {cutoff:.2f}.",
                [
                    Mistake(
                        "Type II error rate in place of power",
                        "That is the probability of not rejecting. Power is 1 minus that.",
                        1 - power,
                    ),
                    Mistake("Significance level in place of power", "That is α.", Key(0.05)),
                ],
                is_proportion=True,
                points=2,
                code=f"means = sampling_distribution(stats.norm({100 + gain}, 15), mean, {n})\n"
                f"mean(means > {cutoff:.2f})",
            ),
            build_choice_part(
                "The programme works, but the test does not reject. What is that called?",
                "A type II error",
                "A false null hypothesis was not rejected.",
                {
                    "A type I error": "That is rejecting a null hypothesis that is true.",
                    "Bias": "Even an unbiased study can miss a real effect by chance.",
                },
            ),
        ],
    )


def build_diet_outcomes(stream: RandomStream) -> Variant:
    test_count, alpha = stream.draw_integer(6, 18), 0.05
    probability = 1 - (1 - alpha) ** test_count
    return Variant(
        f"A simulated study tests the effect of a diet on {test_count} independent outcomes, each "
        "at the 5% significance level. In truth the diet affects none of them.",
        {},
        [
            ask_number(
                "Find the probability that at least one test is significant.",
                build_probability_key(probability),
                f"No test is significant with probability 0.95 to the power {test_count}. Subtract "
                "that from 1.",
                [
                    Mistake("One test only", "That is for a single test.", alpha),
                    Mistake(
                        "Probabilities added",
                        "That is the expected number of significant tests. Several "
                        "can occur together.",
                        Key(test_count * alpha),
                    ),
                    Mistake("Opposite event", "That is the probability of none.", 1 - probability),
                ],
                decimals=3,
                is_proportion=True,
                code=f"1 - 0.95 ** {test_count}",
            ),
            ask_number(
                "With the Bonferroni correction, which significance level should each test use?",
                alpha / test_count,
                f"Divide 0.05 by the number of tests, {test_count}.",
                [
                    Mistake(
                        "Multiplied by the number of tests",
                        "Each test must be stricter, so divide.",
                        alpha * test_count,
                    )
                ],
                decimals=4,
                is_proportion=True,
                code=f"0.05 / {test_count}",
            ),
        ],
    )


PROBLEMS = {
    "coffee_bags": Problem("Test a mean, one-sided", build_coffee_bags),
    "oven_temperatures": Problem("Test a mean, two-sided", build_oven_temperatures),
    "reading_programme": Problem("Find the power of a test", build_reading_programme),
    "diet_outcomes": Problem("Allow for multiple comparisons", build_diet_outcomes),
}
