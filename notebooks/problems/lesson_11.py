"""Problems for lesson 11: proportions and counts."""

import numpy as np
from scipy.special import chdtr

from sampling_lab.homework import (
    Key,
    Mistake,
    Part,
    Problem,
    RandomStream,
    Variant,
    ask_interval,
    ask_number,
)
from sampling_lab.homework.count_keys import (
    build_chi_square_test_key,
    build_proportion_interval_key,
    build_proportion_test_key,
    build_two_proportion_test_key,
    compute_wald_interval,
)
from sampling_lab.homework.keys import build_spread_key
from sampling_lab.homework.samples import draw_test_statistic
from sampling_lab.homework.standard_parts import (
    ONE_PROPORTION,
    PAIRED_MEANS,
    TWO_PROPORTIONS,
    build_choice_part,
    build_design_part,
    build_interval_conclusion,
    build_level_mistake,
    build_p_value_part,
    build_sd_mistake,
    build_test_conclusion,
    list_tail_mistakes,
)
from sampling_lab.homework.stream import FloatArray


def write_binary_code(count: int, size: int) -> str:
    return f"[1] * {count} + [0] * {size - count}"


def draw_proportion_test(stream: RandomStream, size: int, null: float) -> tuple[int, Part]:
    """Return a count, and the part that tests whether its probability is above `null`."""
    sd = (size * null * (1 - null)) ** 0.5
    count = round(size * null + draw_test_statistic(stream, "greater") * sd)
    key = build_proportion_test_key(count, size, null, "greater")
    return count, build_p_value_part(
        "Find the one-sided p-value.",
        key,
        f"If the null hypothesis is true, the count has mean {size * null:.1f} and "
        f"SD {sd:.1f}. The "
        f"p-value is the probability of {count} or more.",
        f"sample = {write_binary_code(count, size)}\n"
        f'simulation_test(sample, null={null}, alternative="greater").p_value',
        list_tail_mistakes(key, "greater"),
    )


def draw_two_proportion_test(
    stream: RandomStream, size: int, rate: float
) -> tuple[tuple[int, int], Part]:
    """Return two counts, and the part that tests whether the first probability is higher."""
    second = stream.draw_counts([rate, 1 - rate], size)[0]
    excess = draw_test_statistic(stream, "greater") * (2 * size * rate * (1 - rate)) ** 0.5
    first = second + round(excess)
    key = build_two_proportion_test_key((first, second), (size, size), "greater")
    return (first, second), build_p_value_part(
        "Find the one-sided p-value.",
        key,
        f"The proportions differ by {(first - second) / size:.4f}. The p-value is how often "
        "shuffling the group labels gives a difference at least that large. The pooled z test "
        "gives nearly the same.",
        f"groups = {write_binary_code(first, size)}, {write_binary_code(second, size)}\n"
        'permutation_test(groups, dmeans, alternative="greater").p_value',
        list_tail_mistakes(key, "greater"),
    )


def build_chi_square_parts(
    observed: FloatArray, expected: FloatArray, df: int, test_code: str
) -> tuple[Part, Part]:
    """Return the parts that ask for the statistic and for its p-value."""
    statistic = float(((observed - expected) ** 2 / expected).sum())
    key = build_chi_square_test_key(statistic, df)
    statistic_part = ask_number(
        "Find the χ² statistic.",
        Key(statistic, 0.03),
        f"The expected counts are {', '.join(f'{count:.1f}' for count in expected.flat)}. Add up "
        "(observed − expected)²/expected.",
        [
            Mistake(
                "Proportions in place of counts",
                "That compares proportions. The χ² statistic compares counts.",
                statistic / observed.sum(),
            )
        ],
        code=f"{test_code}.observed",
    )
    p_value_part = build_p_value_part(
        "Find the p-value.",
        key,
        f"It is the area above {statistic:.2f} in the χ² distribution with {df} degrees of "
        "freedom, or in a simulated null distribution.",
        f"{test_code}.p_value",
        [
            Mistake(
                "Wrong tail",
                "Only a large χ² counts against the null hypothesis, so use the upper tail.",
                float(chdtr(df, statistic)),
            )
        ],
    )
    return statistic_part, p_value_part


def build_tram_poll(stream: RandomStream) -> Variant:
    n = 50 * stream.draw_integer(16, 30)
    rate = stream.draw_uniform(0.5, 0.565)
    count = stream.draw_counts([rate, 1 - rate], n)[0]
    proportion = count / n
    sd = (proportion * (1 - proportion)) ** 0.5
    sample = f"sample = {write_binary_code(count, n)}"
    interval = ask_interval(
        "Find a 95% confidence interval for the proportion of all residents who are in favour.",
        build_proportion_interval_key(count, n, 0.95),
        f"The interval is {proportion:.4f} ± 1.96 × {sd / n**0.5:.4f}. With so many people, the "
        "Wilson and bootstrap intervals are nearly the same.",
        [build_level_mistake(0.95, Key(compute_wald_interval(count, n, 0.9), 0.001))],
        decimals=3,
        is_proportion=True,
        points=2,
        code=f'{sample}\nconfidence_interval(sample, method="wilson")',
    )
    return Variant(
        f"In a simulated poll of {n} residents, chosen at random, {count} are in favour of a new "
        "tram line.",
        {},
        [
            ask_number(
                "Find the standard error of the sample proportion.",
                build_spread_key(sd / n**0.5),
                f"The proportion is {proportion:.4f}, and its standard error is √(p(1 − p)/{n}).",
                [
                    build_sd_mistake(sd),
                    Mistake(
                        "Count in place of n",
                        "Divide by everyone who was asked, not by those in favour.",
                        sd / count**0.5,
                    ),
                ],
                decimals=4,
                code=f"{sample}\nstd(bootstrap(sample, mean))",
            ),
            interval,
            build_interval_conclusion(
                interval, 0.5, "support differs from one half", "support is exactly one half"
            ),
        ],
    )


def build_late_parcels(stream: RandomStream) -> Variant:
    n, null = 50 * stream.draw_integer(14, 24), stream.draw_choice([0.15, 0.2, 0.25])
    count, p_value = draw_proportion_test(stream, n, null)
    return Variant(
        f"A courier says that {null:.0%} of its parcels arrive late. A shop suspects that more do. "
        f"In a simulated random sample of {n} parcels, {count} are late.",
        {},
        [
            p_value,
            build_test_conclusion(
                p_value, 0.05, f"more than {null:.0%} are late", f"{null:.0%} are late"
            ),
        ],
    )


def build_text_reminders(stream: RandomStream) -> Variant:
    n = 50 * stream.draw_integer(10, 16)
    (reminded, control), p_value = draw_two_proportion_test(stream, n, 0.4)
    return Variant(
        f"A clinic assigns {2 * n} patients at random to get a text reminder or not, "
        "to see whether "
        "it raises the proportion who come for a vaccine. The simulated data are the counts.",
        {
            "group": ["reminder", "control"],
            "came": [reminded, control],
            "did_not_come": [n - reminded, n - control],
        },
        [
            ask_number(
                "Find the risk ratio for coming: reminder over control.",
                Key(reminded / control, 0.002),
                f"It is {reminded}/{n} divided by {control}/{n}.",
                [
                    Mistake("Ratio inverted", "Put the reminder group on top.", control / reminded),
                    Mistake(
                        "Odds ratio in place of risk ratio",
                        "That is the odds ratio. Divide each count by its group's total.",
                        reminded * (n - control) / (control * (n - reminded)),
                    ),
                ],
                decimals=3,
                code=f"({reminded} / {n}) / ({control} / {n})",
            ),
            p_value,
            build_test_conclusion(
                p_value, 0.05, "reminders raise the proportion who come", "reminders have no effect"
            ),
            build_choice_part(
                "Which feature of the study would let a significant result show a cause?",
                "The groups were assigned at random",
                "Only chance and the reminder can then make the groups differ.",
                {
                    "The sample is large": "A large observational study can still be confounded.",
                    "The groups are the same size": "Equal groups can still differ in other ways.",
                },
            ),
        ],
    )


def build_blood_groups(stream: RandomStream) -> Variant:
    n, groups = 20 * stream.draw_integer(12, 20), ["O", "A", "B", "AB"]
    national = [0.45, 0.35, 0.12, 0.08]
    counts = stream.draw_counts(stream.draw_choice([national, [0.39, 0.35, 0.18, 0.08]]), n)
    statistic, p_value = build_chi_square_parts(
        np.array(counts, float),
        n * np.array(national),
        len(groups) - 1,
        'sample = from_counts(dict(zip(data["group"], data["donors"])))\n'
        'simulation_test(sample, null=dict(zip(data["group"], data["national"])))',
    )
    return Variant(
        f"A blood bank records the blood groups of {n} donors, chosen at random in one region. The "
        "simulated data give the counts and the national proportions. Does the region differ?",
        {"group": groups, "donors": counts, "national": national},
        [
            statistic,
            p_value,
            build_test_conclusion(
                p_value, 0.05, "the region differs from the nation", "the region matches the nation"
            ),
        ],
    )


def build_travel_modes(stream: RandomStream) -> Variant:
    shift = stream.draw_choice([0, 0.14])
    older = stream.draw_counts([0.3, 0.3, 0.4], stream.draw_integer(120, 180))
    younger = stream.draw_counts([0.3 + shift, 0.3, 0.4 - shift], stream.draw_integer(120, 180))
    table = np.array([younger, older], float).T
    statistic, p_value = build_chi_square_parts(
        table,
        np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum(),
        2,
        'association_test(from_counts(data.set_index("mode")), chi_square)',
    )
    return Variant(
        "A town asks a random sample of workers their age and how they travel to work. The "
        "simulated data are a two-way table of counts. Is the mode of travel related to age?",
        {"mode": ["bicycle", "bus", "car"], "under_40": younger, "over_40": older},
        [
            statistic,
            p_value,
            build_test_conclusion(
                p_value,
                0.05,
                "mode of travel is related to age",
                "mode of travel is unrelated to age",
            ),
        ],
    )


def build_germination_rates(stream: RandomStream) -> Variant:
    n, has_control = 50 * stream.draw_integer(12, 18), stream.draw_choice([True, False])
    if has_control:
        (count, control), p_value = draw_two_proportion_test(stream, n, 0.6)
        comparison = f"Of {n} untreated seeds sown beside them, {control} germinate."
        reason = "Both proportions are estimated from samples, so both are uncertain."
    else:
        count, p_value = draw_proportion_test(stream, n, 0.6)
        comparison = "Untreated seeds are known to germinate 60% of the time."
        reason = "There is one sample, and it is compared with a known value."
    return Variant(
        "A grower hopes that soaking makes seeds more likely to germinate. In a simulated trial, "
        f"{count} of {n} soaked seeds germinate. {comparison}",
        {},
        [
            build_design_part(
                TWO_PROPORTIONS if has_control else ONE_PROPORTION,
                reason,
                [ONE_PROPORTION, TWO_PROPORTIONS, PAIRED_MEANS],
            ),
            p_value,
            build_test_conclusion(p_value, 0.05, "soaking helps", "soaking has no effect"),
        ],
    )


PROBLEMS = {
    "tram_poll": Problem("Find an interval for a proportion", build_tram_poll),
    "late_parcels": Problem("Test a proportion", build_late_parcels),
    "text_reminders": Problem("Compare two proportions", build_text_reminders),
    "blood_groups": Problem("Test goodness of fit", build_blood_groups),
    "travel_modes": Problem("Test a two-way table", build_travel_modes),
    "germination_rates": Problem("Choose the test for counts", build_germination_rates),
}
