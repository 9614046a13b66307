"""Problems for lesson 09: your own data."""

import numpy as np

from sampling_lab.homework import Mistake, Problem, RandomStream, Variant, ask_number
from sampling_lab.homework.keys import estimate_mean, estimate_mean_difference
from sampling_lab.homework.samples import draw_shifted_sample, draw_two_groups, stack_groups
from sampling_lab.homework.standard_parts import (
    ONE_MEAN,
    ONE_PROPORTION,
    PAIRED_MEANS,
    TWO_MEANS,
    build_choice_part,
    build_design_part,
    build_interval_conclusion,
    build_interval_part,
    build_paired_mistake,
    write_group_code,
)

MISSING_CODE = -99


def build_resting_pulses(stream: RandomStream) -> Variant:
    n = stream.draw_integer(36, 48)
    pulses = stream.draw_normal(stream.draw_uniform(66, 78), 9, n, decimals=0)
    pulses[[stream.draw_integer(0, n - 1) for _ in range(4)]] = MISSING_CODE
    measured = pulses[pulses != MISSING_CODE]
    select = f'measured = data.loc[data["pulse"] != {MISSING_CODE}, "pulse"]'
    code_feedback = f"That counts {MISSING_CODE} as a pulse. Leave those rows out."
    return Variant(
        f"A gym invites {n} members, chosen at random, to have their resting pulse taken. The "
        f"simulated data are in beats per minute. {MISSING_CODE} marks a member who did not come.",
        {"pulse": pulses.astype(int)},
        [
            ask_number(
                "Find the mean of the pulses that were measured.",
                measured.mean(),
                f"Leave out the {n - len(measured)} missing values, and average the other "
                f"{len(measured)}.",
                [
                    Mistake("Missing-value code used as data", code_feedback, pulses.mean()),
                    Mistake(
                        "Missing values counted as zero",
                        "That counts a missing pulse as 0. Leave those rows out.",
                        measured.sum() / n,
                    ),
                ],
                code=f"{select}\nmean(measured)",
            ),
            build_interval_part(
                estimate_mean(measured),
                0.95,
                "the mean pulse",
                f'{select}\nconfidence_interval(measured, method="t")',
                [
                    Mistake(
                        "Missing-value code used as data",
                        code_feedback,
                        estimate_mean(pulses).build_interval_key(0.95),
                    )
                ],
            ),
            build_choice_part(
                "What must be true for the interval to apply to all the gym's members?",
                "Whether a member comes is unrelated to their pulse",
                "Otherwise those who came are not a random sample of the members.",
                {
                    "The pulses are exactly normal": "A mean of this many values is "
                    "close to normal.",
                    "Nothing, since few values are missing": "Even a few can bias the mean.",
                },
            ),
        ],
    )


def build_shop_prices(stream: RandomStream) -> Variant:
    n, is_paired = stream.draw_integer(26, 34), stream.draw_choice([True, False])
    statistic = stream.draw_uniform(0.4, 4)
    town, online = draw_two_groups(stream, 24, 4, n, statistic, decimals=2)
    book_ids = list(range(1, 2 * n + 1))
    design = f"picks {n} textbooks at random in a town shop, and {n} others in an online shop"
    difference = '(town, online), dmeans, method="t", paired=False'
    if is_paired:
        town = (online + draw_shifted_sample(stream, 0, 1.5, n, statistic, decimals=2)).round(2)
        book_ids = 2 * book_ids[:n]
        design = f"picks {n} textbooks at random, and prices each in a town shop and an online shop"
        difference = 'town.to_numpy() - online.to_numpy(), method="t"'
    independent = estimate_mean_difference(town, online)
    interval = build_interval_part(
        estimate_mean(town - online) if is_paired else independent,
        0.95,
        "the difference in mean price, town minus online",
        f"{write_group_code('shop', 'price', 'town', 'online')}\nconfidence_interval({difference})",
        [build_paired_mistake(independent.build_interval_key(0.95))] if is_paired else [],
    )
    return Variant(
        f"A student {design}. The simulated data have one row for each price, in euros.",
        {"book": book_ids, **stack_groups("shop", "price", {"town": town, "online": online})},
        [
            build_design_part(
                PAIRED_MEANS if is_paired else TWO_MEANS,
                "Each book appears twice, once for each shop, so the prices are paired."
                if is_paired
                else "No book appears twice, so the two samples are independent.",
                [ONE_MEAN, PAIRED_MEANS, TWO_MEANS, ONE_PROPORTION],
            ),
            interval,
            build_interval_conclusion(
                interval, 0, "the shops differ in mean price", "the shops have the same mean price"
            ),
        ],
    )


def build_sibling_tally(stream: RandomStream) -> Variant:
    n, siblings = stream.draw_integer(150, 300), np.arange(5)
    counts = np.array(stream.draw_counts([0.2, 0.4, 0.23, 0.11, 0.06], n))
    sample = np.repeat(siblings, counts).astype(float)
    expand = 'sample = np.repeat(data["siblings"], data["students"])'
    feedback = "That treats each row as one student. Repeat each value as often as its count."
    return Variant(
        "A school asks a random sample of its students how many siblings they have. The simulated "
        "data are a frequency table: the number of students who gave each answer.",
        {"siblings": siblings, "students": counts},
        [
            ask_number(
                "Find the mean number of siblings in the sample.",
                sample.mean(),
                f"The {n} students have {sample.sum():.0f} siblings in total.",
                [
                    Mistake("Counts ignored", feedback, siblings.mean()),
                    Mistake(
                        "Counts used as data", "That is the mean of the counts.", counts.mean()
                    ),
                ],
                code=f"{expand}\nmean(sample)",
            ),
            build_interval_part(
                estimate_mean(sample),
                0.9,
                "the mean among all the school's students",
                f'{expand}\nconfidence_interval(sample, method="t", level=0.9)',
                [
                    Mistake(
                        "Counts ignored",
                        feedback,
                        estimate_mean(siblings.astype(float)).build_interval_key(0.9),
                    )
                ],
                decimals=3,
            ),
        ],
    )


PROBLEMS = {
    "resting_pulses": Problem("Handle missing values", build_resting_pulses),
    "shop_prices": Problem("Choose the analysis for a table", build_shop_prices),
    "sibling_tally": Problem("Analyse a frequency table", build_sibling_tally),
}
