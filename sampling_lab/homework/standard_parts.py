"""Parts that many of the course's problems share, each with its usual mistakes."""

from collections.abc import Iterable, Sequence

import numpy as np

from sampling_lab.homework.keys import Alternative, Estimate, build_probability_key
from sampling_lab.homework.parts import (
    Key,
    Mistake,
    Part,
    ask_choice,
    ask_conclusion,
    ask_interval,
    ask_number,
)

ONE_MEAN = "One mean"
PAIRED_MEANS = "The mean of paired differences"
TWO_MEANS = "The difference between two independent means"
SEVERAL_MEANS = "Analysis of variance"
ONE_PROPORTION = "One proportion"
TWO_PROPORTIONS = "The difference between two proportions"
GOODNESS_OF_FIT = "A χ² goodness-of-fit test"
INDEPENDENCE = "A χ² test of independence"
SLOPE = "The slope of a least-squares line"
DESIGNS = {
    ONE_MEAN: "one measurement on each member of a single sample",
    PAIRED_MEANS: "two measurements on the same or on matched individuals",
    TWO_MEANS: "a measurement in two separate groups, with no link between their members",
    SEVERAL_MEANS: "a measurement in three or more separate groups",
    ONE_PROPORTION: "a yes-or-no outcome in a single sample",
    TWO_PROPORTIONS: "a yes-or-no outcome in two separate groups",
    GOODNESS_OF_FIT: "one categorical variable, compared with stated probabilities",
    INDEPENDENCE: "two categorical variables that are recorded for each individual",
    SLOPE: "two numerical variables, where one is used to predict the other",
}


def get_value(part: Part) -> float:
    """Return the key of a part whose answer is one number."""
    if isinstance(part.key, str) or isinstance(part.key.value, tuple):
        raise TypeError(f"part must ask for a number, got the kind {part.prompt.kind!r}.")
    return part.key.value


def build_sd_mistake(answer: Key | float | tuple[float, float]) -> Mistake:
    return Mistake(
        "SD in place of SE",
        "That uses the standard deviation of single values. An estimate varies less than they do: "
        "use its standard error.",
        answer,
    )


def build_level_mistake(level: float, key: Key) -> Mistake:
    """`key` is the interval that leaves out 1 - `level` in each tail."""
    return Mistake(
        "Whole tail area on each side",
        f"That interval leaves out {1 - level:.0%} on each side. A {level:.0%} interval leaves out "
        f"{1 - level:.0%} in total, so {(1 - level) / 2:.1%} on each side.",
        key,
    )


def build_interval_part(
    estimate: Estimate,
    level: float,
    parameter: str,
    code: str,
    mistakes: Sequence[Mistake] = (),
    decimals: int = 2,
) -> Part:
    """Ask for a confidence interval for `parameter`, by any sound method."""
    value, error = estimate.value, estimate.standard_error
    critical_value = estimate.get_critical_value(level)
    no_multiplier = Mistake(
        "No critical value",
        "That is the estimate ± one standard error, which has about 68% confidence. Multiply the "
        "standard error by the critical value.",
        Key((value - error, value + error), 0.1 * error),
    )
    return ask_interval(
        f"Find a {level:.0%} confidence interval for {parameter}.",
        estimate.build_interval_key(level),
        f"The estimate is {value:.{decimals}f} and its standard error is {error:.{decimals + 1}f}. "
        f"With {estimate.df:.0f} degrees of freedom the critical value is {critical_value:.3f}, so "
        f"the margin of error is {critical_value * error:.{decimals}f}. A bootstrap interval is "
        "nearly the same.",
        [*mistakes, no_multiplier],
        decimals=decimals,
        points=2,
        code=code,
    )


def list_tail_mistakes(key: Key, alternative: Alternative) -> list[Mistake]:
    """Return the p-values that come from the wrong tail or the wrong number of tails."""
    p_values = np.ravel([key.value, *key.alternatives])

    def build_key(values: Sequence[float], tail_count: int = 1) -> Key:
        return build_probability_key(values[0], values[1:], tail_count)

    if alternative == "two-sided":
        feedback = "That is one tail. The alternative is two-sided, so both tails count."
        return [Mistake("One tail in place of two", feedback, build_key((p_values / 2).tolist()))]
    doubled = 2 * np.minimum(p_values, 1 - p_values)
    return [
        Mistake(
            "Two tails in place of one",
            "That is the two-sided p-value. The alternative has a direction, so one tail counts.",
            build_key(doubled.tolist(), 2),
        ),
        Mistake(
            "Wrong tail",
            "That is the opposite tail. Count the results that are at least as far as the observed "
            "one in the direction of the alternative.",
            build_key((1 - p_values).tolist()),
        ),
    ]


def build_p_value_part(
    ask: str, key: Key, solution: str, code: str, mistakes: Sequence[Mistake]
) -> Part:
    return ask_number(
        ask, key, solution, mistakes, decimals=3, is_proportion=True, points=2, code=code
    )


def build_t_test_part(
    ask: str,
    estimate: Estimate,
    null: float,
    alternative: Alternative,
    code: str,
    mistakes: Sequence[Mistake] = (),
) -> Part:
    """Ask for the p-value of `estimate` against `null`, by any sound method."""
    key = estimate.build_test_key(null, alternative)
    t = (estimate.value - null) / estimate.standard_error
    tails = {"two-sided": "both tails", "greater": "the upper tail", "less": "the lower tail"}
    solution = (
        f"The test statistic is t = ({estimate.value:.5g} − {null:g}) / "
        f"{estimate.standard_error:.4g} = {t:.2f}, with {estimate.df:.0f} degrees of freedom. The "
        f"p-value is the area in {tails[alternative]}. A simulated test gives nearly the same."
    )
    all_mistakes = [*mistakes, *list_tail_mistakes(key, alternative)]
    return build_p_value_part(ask, key, solution, code, all_mistakes)


def build_test_conclusion(p_part: Part, alpha: float, claim: str, null_claim: str) -> Part:
    """Ask what the p-value shows. `claim` and `null_claim` are clauses that follow "that"."""
    p_value = get_value(p_part)
    reject = f"There is convincing evidence that {claim}."
    retain = f"There is not enough evidence to conclude that {claim}."
    is_significant = p_value < alpha
    comparison = f"The p-value, {p_value:.3f}, is {'below' if is_significant else 'above'} {alpha}"
    decision = "is rejected" if is_significant else "is not rejected, though it may still be false"
    mistakes = [
        Mistake(
            "Decision reversed",
            "The null hypothesis is rejected when the p-value is below the significance level, and "
            "only then.",
            retain if is_significant else reject,
        ),
        Mistake(
            "Null hypothesis accepted",
            "A test cannot show that the null hypothesis is true. At most it fails to reject it.",
            f"The data show that {null_claim}.",
        ),
        Mistake(
            "p-value read as the probability of the null",
            "A p-value is calculated by assuming that the null hypothesis is true, so it cannot be "
            "the probability of that hypothesis.",
            f"The p-value is the probability that {null_claim}.",
        ),
    ]
    return ask_conclusion(
        f"What do you conclude at the {alpha:.0%} significance level?",
        reject if is_significant else retain,
        f"{comparison}, so the null hypothesis {decision}.",
        mistakes,
        evidence=p_part,
        threshold=alpha,
    )


def build_interval_conclusion(
    interval_part: Part, reference: float, claim: str, null_claim: str
) -> Part:
    """Ask whether the interval rules out `reference`, the value that `null_claim` states."""
    accepted = interval_part.accepted
    is_excluded = not accepted.low[0] <= reference <= accepted.high[1]
    exclude = f"There is convincing evidence that {claim}."
    include = f"There is not enough evidence to conclude that {claim}."
    mistakes = [
        Mistake(
            "Decision reversed",
            f"Look at whether {reference:g} is in the interval. The data rule out only the values "
            "that are outside it.",
            include if is_excluded else exclude,
        ),
        Mistake(
            "Null hypothesis accepted",
            "An interval holds many plausible values. It never shows that one of them is true.",
            f"The data show that {null_claim}.",
        ),
    ]
    position = "outside the interval, so the data rule it out"
    if not is_excluded:
        position = "inside the interval, so it is plausible, as are the other values there"
    return ask_conclusion(
        "What do you conclude from the interval?",
        exclude if is_excluded else include,
        f"The value {reference:g} is {position}.",
        mistakes,
        evidence=interval_part,
        threshold=reference,
    )


def build_choice_part(
    ask: str, key: str, solution: str, feedback_by_option: dict[str, str], points: float = 1
) -> Part:
    """Ask for one of a fixed set of options. `feedback_by_option` says when each would be right."""
    mistakes = [
        Mistake(f"Chose: {option}", feedback, option)
        for option, feedback in feedback_by_option.items()
        if option != key
    ]
    return ask_choice(ask, key, solution, mistakes, points=points)


def build_design_part(key: str, solution: str, options: Iterable[str] = DESIGNS) -> Part:
    """Ask which of `options`, which are keys of DESIGNS, fits the study."""
    feedback = {option: f"That analysis is for {DESIGNS[option]}." for option in options}
    return build_choice_part("Which analysis fits this study?", key, solution, feedback)


def build_paired_mistake(key: Key) -> Mistake:
    return Mistake(
        "Pairs treated as independent groups",
        "That treats the two columns as independent samples. The values in a row belong together, "
        "so analyse the difference within each row.",
        key,
    )


def build_reversed_mistake(answer: Key | float | tuple[float, float]) -> Mistake:
    feedback = "That subtracts in the other order. Check which value the question puts first."
    return Mistake("Difference reversed", feedback, answer)


def write_group_code(label_column: str, value_column: str, *labels: str) -> str:
    """Return the lines of a solution that put each group in a variable named for its label."""
    return "\n".join(
        f'{label} = data.loc[data["{label_column}"] == "{label}", "{value_column}"]'
        for label in labels
    )
