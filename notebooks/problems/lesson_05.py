"""Problems for lesson 05: reverse-shifted intervals."""

from sampling_lab.homework import (
    Mistake,
    Problem,
    RandomStream,
    Variant,
    ask_choice,
    ask_interval,
    ask_number,
)
from sampling_lab.homework.keys import estimate_mean
from sampling_lab.homework.samples import draw_shifted_sample
from sampling_lab.homework.standard_parts import (
    build_choice_part,
    build_interval_conclusion,
    build_level_mistake,
)

MIRROR_FEEDBACK = (
    "That adds the errors. An estimate that is too high means a parameter below it, so subtract."
)


def build_river_gauge(stream: RandomStream) -> Variant:
    known, observed = 10 * stream.draw_integer(8, 14), stream.draw_uniform(150, 220, decimals=1)
    below, above = stream.draw_uniform(2, 5, decimals=1), stream.draw_uniform(8, 14, decimals=1)
    return Variant(
        f"A simulated river gauge is tested many times at a known depth of {known} cm. The 2.5th "
        f"and 97.5th percentiles of its readings are {known - below:.1f} and {known + above:.1f} "
        f"cm. Its errors have the same distribution at every depth. Today it reads {observed} cm.",
        {},
        [
            ask_interval(
                "Find a 95% confidence interval for today's depth.",
                (observed - above, observed + below),
                f"The middle 95% of errors run from −{below} to +{above}. The depth is the reading "
                f"minus the error, so it is from {observed} − {above} to {observed} + {below}.",
                [
                    Mistake(
                        "Errors not mirrored", MIRROR_FEEDBACK, (observed - below, observed + above)
                    ),
                    Mistake(
                        "Errors not shifted",
                        "That is the range of the test readings. Move it to today's reading.",
                        (known - below, known + above),
                    ),
                ],
                decimals=1,
                points=2,
                code=f"readings = [{known + above:.1f}, {known - below:.1f}]\n"
                f"reverse_shift(readings, center={known}, observed={observed})",
            ),
            ask_choice(
                "What does the confidence level of 95% mean?",
                "In the long run, 95% of intervals made this way contain the true depth.",
                "The confidence level is the success rate of the method.",
                [
                    Mistake(
                        "Interval read as a range of data",
                        "The interval is about the true depth, not about further readings.",
                        "In the long run, 95% of further readings today fall in this interval.",
                    ),
                    Mistake(
                        "Parameter treated as varying",
                        "Today's depth is fixed. It is the interval that varies between readings.",
                        "The true depth varies, and is inside this interval 95% of the time.",
                    ),
                ],
            ),
        ],
    )


def build_sleep_hours(stream: RandomStream) -> Variant:
    n, recommended = stream.draw_integer(36, 50), 8
    hours = draw_shifted_sample(stream, recommended, 1.1, n, stream.draw_uniform(-4, 0), decimals=1)
    estimate = estimate_mean(hours)
    interval = ask_interval(
        "Find a 95% confidence interval for the mean sleep of all the students.",
        estimate.build_interval_key(0.95),
        f"The sample mean is {estimate.value:.2f}. Bootstrap means differ from it with an SD of "
        f"{estimate.bootstrap_error:.3f}. Mirror those errors, and take the middle 95%.",
        [build_level_mistake(0.95, estimate.build_interval_key(0.9))],
        decimals=3,
        points=2,
        code='confidence_interval(data["hours"], method="basic")',
    )
    return Variant(
        f"A college asks {n} students, chosen at random, how long they slept last night. The "
        f"simulated data are in hours. The college recommends {recommended} hours.",
        {"hours": hours},
        [
            interval,
            build_interval_conclusion(
                interval,
                recommended,
                f"the students' mean differs from {recommended} hours",
                f"the students' mean is {recommended} hours",
            ),
            build_choice_part(
                "How would a 99% interval from the same data compare?",
                "It would be wider",
                "To contain the parameter more often, the interval must include more values.",
                {
                    "It would be narrower": "More confidence costs precision.",
                    "It would have the same width": "The confidence level sets the percentiles.",
                },
            ),
        ],
    )


def build_lead_levels(stream: RandomStream) -> Variant:
    n = stream.draw_integer(36, 50)
    levels = stream.draw_normal(stream.draw_uniform(7, 9), 1.6, n, decimals=1)
    estimate = estimate_mean(levels)
    return Variant(
        f"A water company tests {n} taps, chosen at random in one district. The simulated data are "
        "lead concentrations in µg per litre. Only a high mean would be a concern.",
        {"lead": levels},
        [
            ask_number(
                "Find a one-sided 95% upper confidence limit for the district's mean.",
                estimate.build_limit_key(0.95),
                f"The sample mean is {estimate.value:.3f}, with a standard error of "
                f"{estimate.standard_error:.3f}. A one-sided limit puts the whole 5% above it, so "
                "it is the 95th percentile of the reverse-shifted means.",
                [
                    Mistake(
                        "Two-sided limit",
                        "That is the upper end of a two-sided interval, which has 2.5% above it.",
                        estimate.compute_limits(0.975)[0],
                    ),
                    Mistake(
                        "Wrong tail", "That is the lower limit.", estimate.build_limit_key(0.05)
                    ),
                ],
                decimals=3,
                points=2,
                code='confidence_interval(data["lead"], method="basic", side="upper").high',
            ),
            build_choice_part(
                "What is this limit an upper limit for?",
                "The mean of all the taps in the district",
                "A confidence limit is about a parameter.",
                {
                    "The concentration at 95% of the taps": "Single taps vary far "
                    "more than a mean.",
                    "The mean of the taps in the sample": "The sample mean is known exactly.",
                },
            ),
        ],
    )


def build_delivery_spread(stream: RandomStream) -> Variant:
    sd = stream.draw_uniform(9, 16, decimals=1)
    low = round(sd * stream.draw_uniform(0.6, 0.7), 1)
    high = round(sd * stream.draw_uniform(1.18, 1.26), 1)
    return Variant(
        f"In a simulated sample of delivery times, the standard deviation is {sd} minutes. The "
        f"5th and 95th percentiles of the bootstrap standard deviations are {low} and {high}.",
        {},
        [
            ask_interval(
                "Find the 90% basic (reverse-percentile) interval for the population's SD.",
                (2 * sd - high, 2 * sd - low),
                f"The bootstrap errors run from {low - sd:.1f} to +{high - sd:.1f}. Subtract each "
                f"from the estimate, {sd}.",
                [Mistake("Errors not mirrored", MIRROR_FEEDBACK, (low, high))],
                decimals=1,
                points=2,
                code=f"reverse_shift([{high}, {low}], center={sd}, observed={sd})",
            ),
            build_choice_part(
                "When do the basic interval and the percentile interval agree?",
                "When the bootstrap distribution is symmetric about the estimate",
                "One interval is the mirror image of the other, about the estimate.",
                {
                    "When there are enough resamples": "More resamples do not remove skew.",
                    "When the confidence level is 95%": "The mirror applies at every level.",
                },
            ),
        ],
    )


PROBLEMS = {
    "river_gauge": Problem("Reverse-shift a distribution of errors", build_river_gauge),
    "sleep_hours": Problem("Find and use a confidence interval", build_sleep_hours),
    "lead_levels": Problem("Find a one-sided confidence limit", build_lead_levels),
    "delivery_spread": Problem("Find a basic bootstrap interval", build_delivery_spread),
}
