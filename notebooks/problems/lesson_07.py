"""Problems for lesson 07: comparing two groups."""

import numpy as np

from sampling_lab.homework import Mistake, Problem, RandomStream, Variant, ask_number
from sampling_lab.homework.keys import estimate_mean, estimate_mean_difference
from sampling_lab.homework.samples import (
    draw_shifted_sample,
    draw_test_statistic,
    draw_two_groups,
    stack_groups,
)
from sampling_lab.homework.standard_parts import (
    PAIRED_MEANS,
    TWO_MEANS,
    build_choice_part,
    build_design_part,
    build_interval_conclusion,
    build_interval_part,
    build_level_mistake,
    build_paired_mistake,
    build_reversed_mistake,
    build_t_test_part,
    build_test_conclusion,
    write_group_code,
)


def build_wheat_yields(stream: RandomStream) -> Variant:
    n = stream.draw_integer(24, 32)
    new, old = draw_two_groups(stream, 62, 7, n, stream.draw_uniform(0.4, 4), decimals=1)
    estimate = estimate_mean_difference(new, old)
    new_error, old_error = estimate_mean(new).standard_error, estimate_mean(old).standard_error
    groups = write_group_code("variety", "harvest", "new", "old")
    interval = build_interval_part(
        estimate,
        0.95,
        "the difference in mean harvest, new minus old",
        f'{groups}\nconfidence_interval((new, old), dmeans, method="t")',
        [
            build_reversed_mistake(estimate_mean_difference(old, new).build_interval_key(0.95)),
            build_level_mistake(0.95, estimate.build_interval_key(0.9)),
        ],
    )
    return Variant(
        f"A farm sows a new wheat variety in {n} plots and the old one in {n} others, assigned at "
        "random. The simulated data are the harvests in kg.",
        stack_groups("variety", "harvest", {"new": new, "old": old}),
        [
            ask_number(
                "Find the standard error of the difference between the two sample means.",
                estimate.build_error_key(),
                f"The means have standard errors of {new_error:.3f} and {old_error:.3f}. Add their "
                "squares, and take the square root.",
                [
                    Mistake(
                        "Standard errors added",
                        "Variances add, not standard errors. Square each one first.",
                        new_error + old_error,
                    ),
                    Mistake(
                        "Groups merged",
                        "That is the standard error of one mean of all the plots.",
                        estimate_mean(np.append(new, old)).build_error_key(),
                    ),
                ],
                code=f"{groups}\nstd(bootstrap((new, old), dmeans))",
            ),
            interval,
            build_interval_conclusion(
                interval,
                0,
                "the varieties differ in mean harvest",
                "the varieties have the same mean harvest",
            ),
        ],
    )


def build_blood_pressures(stream: RandomStream) -> Variant:
    n = stream.draw_integer(28, 36)
    before = stream.draw_normal(148, 13, n, decimals=0)
    falls = draw_shifted_sample(stream, 0, 6, n, stream.draw_uniform(0.4, 4.2), decimals=0)
    after = before - falls
    interval = build_interval_part(
        estimate_mean(falls),
        0.95,
        "the mean fall, before minus after",
        'confidence_interval(data["before"] - data["after"], method="t")',
        [
            build_paired_mistake(estimate_mean_difference(before, after).build_interval_key(0.95)),
            build_reversed_mistake(estimate_mean(-falls).build_interval_key(0.95)),
        ],
    )
    return Variant(
        f"A clinic measures the blood pressure of {n} patients before and after a month of daily "
        "walks. The simulated data have one row for each patient, in mmHg.",
        {"before": before.astype(int), "after": after.astype(int)},
        [
            interval,
            build_interval_conclusion(
                interval, 0, "mean blood pressure changes", "mean blood pressure stays the same"
            ),
            build_choice_part(
                "How should a bootstrap resample these data?",
                "Draw whole rows, with replacement",
                "The patients were sampled, so each keeps both measurements.",
                {
                    "Draw from each column separately": "That breaks the pairs.",
                    "Draw from all the values together": "That loses the pairs and the order.",
                },
            ),
        ],
    )


def build_word_recall(stream: RandomStream) -> Variant:
    n, statistic = stream.draw_integer(24, 32), draw_test_statistic(stream, "greater")
    quiz, reread = draw_two_groups(stream, 61, 11, n, statistic, decimals=1)
    p_value = build_t_test_part(
        "Find the one-sided p-value for the claim that quizzing gives a higher mean score.",
        estimate_mean_difference(quiz, reread),
        0,
        "greater",
        write_group_code("method", "score", "quiz", "reread")
        + '\npermutation_test((quiz, reread), dmeans, alternative="greater").p_value',
    )
    return Variant(
        f"A teacher assigns {2 * n} students at random to revise by quizzing themselves or by "
        "rereading. The simulated data are their scores a week later.",
        stack_groups("method", "score", {"quiz": quiz, "reread": reread}),
        [
            p_value,
            build_test_conclusion(
                p_value, 0.05, "quizzing gives a higher mean score", "the method has no effect"
            ),
            build_choice_part(
                "What does shuffling the method labels simulate?",
                "The differences that arise if the method has no effect",
                "If the method has no effect, each student gets the same score under either label.",
                {
                    "The differences that arise if quizzing helps": "Shuffling removes any effect.",
                    "New samples of students": "Every shuffle uses the same students.",
                },
            ),
        ],
    )


def build_typing_speeds(stream: RandomStream) -> Variant:
    n, is_paired = stream.draw_integer(28, 36), stream.draw_choice([True, False])
    statistic = stream.draw_uniform(0.4, 4)
    split, flat = draw_two_groups(stream, 55, 11, n, statistic, decimals=1)
    if is_paired:
        split = (flat + draw_shifted_sample(stream, 0, 4, n, statistic, decimals=1)).round(1)
        design = f"Each of {n} typists uses both keyboards, in a random order, and has one row."
    else:
        # Each list is sorted, so that matching the rows gives a visibly different interval.
        split, flat = np.sort(split), np.sort(flat)
        design = f"Each keyboard goes to {n} typists, and nobody uses both. Each column is sorted."
    paired, independent = estimate_mean(split - flat), estimate_mean_difference(split, flat)
    mistake = build_paired_mistake(independent.build_interval_key(0.95))
    code = 'confidence_interval(data["split"] - data["flat"], method="t")'
    if not is_paired:
        feedback = "That pairs the values in each row, but they come from unrelated typists."
        mistake = Mistake("Groups treated as pairs", feedback, paired.build_interval_key(0.95))
        code = (
            'confidence_interval((data["split"], data["flat"]), dmeans, method="t", paired=False)'
        )
    interval = build_interval_part(
        paired if is_paired else independent,
        0.95,
        "the difference in mean speed, split minus flat",
        code,
        [mistake],
    )
    return Variant(
        f"An office compares a split keyboard with a flat one. {design} The simulated data are "
        "speeds in words per minute.",
        {"split": split, "flat": flat},
        [
            build_design_part(
                PAIRED_MEANS if is_paired else TWO_MEANS,
                f"{design} The design decides the analysis, whatever the table looks like.",
                [PAIRED_MEANS, TWO_MEANS],
            ),
            interval,
            build_interval_conclusion(
                interval,
                0,
                "the keyboards differ in mean speed",
                "the keyboards have the same mean speed",
            ),
        ],
    )


PROBLEMS = {
    "wheat_yields": Problem("Compare two independent means", build_wheat_yields),
    "blood_pressures": Problem("Analyse paired data", build_blood_pressures),
    "word_recall": Problem("Run a permutation test", build_word_recall),
    "typing_speeds": Problem("Tell pairs from independent groups", build_typing_speeds),
}
