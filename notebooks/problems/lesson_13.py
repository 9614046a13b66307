"""Problems for lesson 13: updating beliefs."""

import numpy as np
from scipy.special import betainc, betaincinv, betaln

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
from sampling_lab.homework.keys import build_probability_key, compute_quantile_tolerance
from sampling_lab.homework.standard_parts import build_choice_part

GRID_TOLERANCE = 0.005  # half a step of a grid of 101 proportions


def compute_beta_sd(a: float, b: float) -> float:
    return float((a * b / (a + b + 1)) ** 0.5 / (a + b))


def build_free_throws(stream: RandomStream) -> Variant:
    prior_a, prior_b = stream.draw_integer(6, 12), stream.draw_integer(6, 12)
    n = stream.draw_integer(14, 24)
    count = round(n * stream.draw_uniform(0.7, 0.9))
    a, b = prior_a + count, prior_b + n - count
    tolerance = compute_quantile_tolerance(0.05, compute_beta_sd(a, b)) + GRID_TOLERANCE
    flat_limits = betaincinv(count + 1, n - count + 1, [0.05, 0.95])
    prior_feedback = "That uses the data alone. Add the counts to the prior's two numbers."
    return Variant(
        f"A coach's prior for a new player's free-throw probability is Beta({prior_a}, {prior_b}). "
        f"In a simulated practice, the player scores {count} of {n} throws.",
        {},
        [
            ask_number(
                "Find the posterior mean of that probability.",
                Key(a / (a + b), 0.004),
                f"Add the {count} successes and {n - count} failures to the prior, to get "
                f"Beta({a}, {b}). Its mean is {a}/{a + b}.",
                [
                    Mistake(
                        "Prior ignored",
                        prior_feedback,
                        Key(count / n, 0.002, [(count + 1) / (n + 2)]),
                    ),
                    Mistake(
                        "Trials in place of failures",
                        "Add the number of failures, not of throws, to the second number.",
                        a / (a + prior_b + n),
                    ),
                ],
                decimals=3,
                is_proportion=True,
                code=f"stats.beta({a}, {b}).mean()",
            ),
            ask_interval(
                "Find the central 90% credible interval.",
                Key(tuple(betaincinv(a, b, [0.05, 0.95])), tolerance),
                f"Take the 5th and 95th percentiles of Beta({a}, {b}).",
                [Mistake("Prior ignored", prior_feedback, (flat_limits[0], flat_limits[1]))],
                decimals=3,
                is_proportion=True,
                points=2,
                code=f"stats.beta({a}, {b}).ppf([0.05, 0.95])",
            ),
            build_choice_part(
                "The same throws are made in another order. What happens to the posterior?",
                "It stays the same",
                "The likelihoods are multiplied, and order does not change a product.",
                {
                    "It moves towards the last throws": "Every throw has the same weight.",
                    "It moves towards the first throws": "Every throw has the same weight.",
                },
            ),
        ],
    )


def build_drone_flights(stream: RandomStream) -> Variant:
    n, count = stream.draw_integer(12, 25), stream.draw_integer(1, 2)
    future_count = stream.draw_integer(12, 20)
    a, b = count + 1, n - count + 1
    probability = float(np.exp(betaln(a, b + future_count) - betaln(a, b)))
    return Variant(
        f"In {n} simulated flights of a drone, the number of early landings is {count}. Use a flat "
        "prior for the probability of an early landing.",
        {},
        [
            ask_number(
                "Find the predictive probability that the next flight lands early.",
                build_probability_key(a / (a + b)),
                f"The posterior is Beta({a}, {b}). The predictive probability is its mean.",
                [
                    Mistake(
                        "Sample proportion in place of posterior mean",
                        "That is the peak of the posterior. Average over the whole posterior.",
                        Key(count / n),
                    )
                ],
                decimals=3,
                is_proportion=True,
                code=f"stats.beta({a}, {b}).mean()",
            ),
            ask_number(
                f"Find the predictive probability that none of the next {future_count} does.",
                build_probability_key(probability),
                f"Draw p from Beta({a}, {b}) many times, and average (1 − p) to the power "
                f"{future_count}.",
                [
                    Mistake(
                        "Posterior mean plugged in",
                        "That treats the posterior mean as the true value. Draw p, "
                        "and then the flights.",
                        Key((b / (a + b)) ** future_count, 0.005),
                    ),
                    Mistake(
                        "Sample proportion plugged in",
                        "That treats the sample proportion as the true value. Draw p, and then the "
                        "flights.",
                        Key((1 - count / n) ** future_count, 0.005),
                    ),
                ],
                decimals=3,
                is_proportion=True,
                points=2,
                code=f"p = np.random.default_rng().beta({a}, {b}, 10_000)\n"
                f"mean((1 - p) ** {future_count})",
            ),
        ],
    )


def build_signup_pages(stream: RandomStream) -> Variant:
    n, old = 10 * stream.draw_integer(6, 12), stream.draw_integer(10, 18)
    new = old + stream.draw_integer(2, 8)
    a, b, old_a, old_b = new + 1, n - new + 1, old + 1, n - old + 1
    quantiles = betaincinv(a, b, (np.arange(100) + 0.5) / 100)
    probability = float(betainc(old_a, old_b, quantiles).mean())
    return Variant(
        f"A charity shows each of two sign-up pages to {n} visitors, assigned at random. In the "
        f"simulated results, {new} sign up on the new page and {old} on the old one. Use a flat "
        "prior for each page's rate.",
        {},
        [
            ask_number(
                "Find the posterior probability that the new page has the higher rate.",
                build_probability_key(probability, allowance=0.02),
                f"Draw many rates from Beta({a}, {b}) and from Beta({old_a}, {old_b}), and count "
                "how often the first is higher.",
                [
                    Mistake("Opposite event", "That is for the old page.", 1 - probability),
                    Mistake(
                        "One rate treated as known",
                        "That fixes the old page's rate. Both rates are uncertain.",
                        Key(1 - betainc(a, b, old / n), 0.004),
                    ),
                ],
                decimals=3,
                is_proportion=True,
                points=2,
                code=f"new = np.random.default_rng().beta({a}, {b}, 10_000)\n"
                f"old = np.random.default_rng().beta({old_a}, {old_b}, 10_000)\nmean(new > old)",
            ),
            build_choice_part(
                "What does that probability describe?",
                "How sure you can be that the new rate is higher, given the data and the priors",
                "A posterior probability is about the parameters, and depends on the prior.",
                {
                    "How often such data arise if the rates are equal": "That describes a p-value.",
                    "How much higher the new rate is": "A tiny difference can be almost certain.",
                },
            ),
        ],
    )


def build_pump_inspection(stream: RandomStream) -> Variant:
    n, count = stream.draw_integer(20, 40), stream.draw_integer(1, 4)
    pump_count, repair_cost = 200, 10 * stream.draw_integer(20, 40)
    rate = (count + 1) / (n + 2)
    loss = pump_count * repair_cost * rate
    inspection_cost = 100 * round(loss * stream.draw_uniform(0.6, 1.4) / 100)
    expected_loss = ask_number(
        "Find the expected loss in euros if the pumps are shipped with no inspection.",
        Key(loss, 0.035 * loss),
        f"The posterior mean of the fault rate is {count + 1}/{n + 2}. Multiply it by {pump_count} "
        f"pumps and {repair_cost} euros.",
        [
            Mistake(
                "Sample proportion in place of posterior mean",
                "That uses the sample proportion. Average the loss over the posterior.",
                pump_count * repair_cost * count / n,
            )
        ],
        decimals=0,
        points=2,
        code=f"{pump_count} * {repair_cost} * stats.beta({count + 1}, {n - count + 1}).mean()",
    )
    inspect, ship = "Inspect the pumps.", "Ship them with no inspection."
    return Variant(
        f"In a simulated test of {n} pumps, the number that fail is {count}. Use a flat prior for "
        f"the fault rate. Another {pump_count} are ready to ship, and each faulty one will cost "
        f"{repair_cost} euros. An inspection that removes every fault costs "
        f"{inspection_cost} euros.",
        {},
        [
            expected_loss,
            ask_conclusion(
                "Which decision has the smaller expected loss?",
                inspect if inspection_cost < loss else ship,
                f"Inspecting costs {inspection_cost} euros, and shipping is expected to cost "
                f"{loss:.0f}.",
                [
                    Mistake(
                        "Decision reversed",
                        "Compare the cost of the inspection with the expected loss.",
                        ship if inspection_cost < loss else inspect,
                    )
                ],
                evidence=expected_loss,
                threshold=inspection_cost,
            ),
        ],
    )


PROBLEMS = {
    "free_throws": Problem("Update a beta prior", build_free_throws),
    "drone_flights": Problem("Predict from a posterior", build_drone_flights),
    "signup_pages": Problem("Compare two posteriors", build_signup_pages),
    "pump_inspection": Problem("Decide by expected loss", build_pump_inspection),
}
