"""Problems for lesson 04: Bayes' rule with bars."""

import numpy as np

from sampling_lab.homework import Key, Mistake, Problem, RandomStream, Variant, ask_number
from sampling_lab.homework.keys import build_probability_key
from sampling_lab.homework.standard_parts import build_choice_part


def build_posterior_key(product: float, total: float) -> Key:
    """A simulation keeps only the fraction `total` of its trials, so it is noisier than usual."""
    key = build_probability_key(product / total)
    return Key(key.value, key.tolerance / total**0.5)


def build_rescaling_mistake(product: float) -> Mistake:
    feedback = "That is prior × likelihood. Divide by the total of those products."
    return Mistake("Not rescaled", feedback, Key(product, 0.005))


def build_weld_scans(stream: RandomStream) -> Variant:
    prior = stream.draw_uniform(0.08, 0.2, decimals=2)
    hit_rate = stream.draw_uniform(0.85, 0.97, decimals=2)
    false_rate = stream.draw_uniform(0.08, 0.2, decimals=2)
    product, other_product = prior * hit_rate, (1 - prior) * false_rate
    total = product + other_product
    return Variant(
        f"In a simulated shipyard, {prior:.0%} of welds are cracked. A scanner flags "
        f"{hit_rate:.0%} of the cracked welds, and also {false_rate:.0%} of the sound ones.",
        {},
        [
            ask_number(
                "What proportion of all welds does the scanner flag?",
                build_probability_key(total),
                f"Add the cracked and flagged, {prior} × {hit_rate}, to the sound and flagged, "
                f"{1 - prior:.2f} × {false_rate}.",
                [Mistake("One hypothesis only", "Some sound welds are flagged too.", product)],
                decimals=3,
                is_proportion=True,
                code=f"{prior} * {hit_rate} + {1 - prior:.2f} * {false_rate}",
            ),
            ask_number(
                "A weld is flagged. Find the probability that it is cracked.",
                build_posterior_key(product, total),
                f"Prior × likelihood is {product:.4f} for cracked and {other_product:.4f} for "
                f"sound. Divide the first by their total, {total:.4f}.",
                [
                    Mistake(
                        "Likelihood in place of posterior",
                        "That is the probability of a flag, given a crack. The question is the "
                        "reverse.",
                        Key(hit_rate),
                    ),
                    Mistake(
                        "Prior ignored",
                        "That treats cracked and sound welds as equally common. Use the prior.",
                        Key(hit_rate / (hit_rate + false_rate), 0.005),
                    ),
                    build_rescaling_mistake(product),
                ],
                decimals=3,
                is_proportion=True,
                points=2,
                code=f"posterior([{prior}, {1 - prior:.2f}], [{hit_rate}, {false_rate}])[0]",
            ),
        ],
    )


def build_seed_packets(stream: RandomStream) -> Variant:
    first, second = stream.draw_integer(8, 12) / 20, stream.draw_integer(4, 6) / 20
    prior = np.array([first, second, 1 - first - second]).round(2)
    rates = np.array([stream.draw_integer(low, low + 3) for low in (3, 9, 15)]) / 20
    index = stream.draw_choice([0, 2])
    farm = "ABC"[index]
    once, twice = prior * rates, prior * rates**2
    arguments = 'data["prior"], data["red"]'
    return Variant(
        "A packet of poppy seeds has lost its label. The simulated data give the proportion of "
        "packets that come from each of three farms, and the probability that a seed from that "
        "farm has red flowers.",
        {"farm": list("ABC"), "prior": prior, "red": rates},
        [
            ask_number(
                "The first seed has red flowers. Find the probability that it is "
                f"from farm {farm}.",
                build_posterior_key(once[index], once.sum()),
                f"Prior × likelihood is {once[index]:.4f} for farm {farm}, and the three products "
                f"add up to {once.sum():.4f}. Divide the first number by the second.",
                [
                    build_rescaling_mistake(once[index]),
                    Mistake(
                        "Prior ignored",
                        "The farms do not supply equal numbers of packets. Use the prior.",
                        Key(rates[index] / rates.sum(), 0.005),
                    ),
                ],
                decimals=3,
                is_proportion=True,
                code=f"posterior({arguments})[{index}]",
            ),
            ask_number(
                f"A second seed is red too. Now find the probability of farm {farm}.",
                build_posterior_key(twice[index], twice.sum()),
                f"The likelihood of two red seeds is the square of that of one. The product is "
                f"{twice[index]:.4f} for farm {farm}, out of a total of {twice.sum():.4f}.",
                [
                    Mistake(
                        "Second observation ignored",
                        "That is the posterior after one seed. Use it as the new prior.",
                        Key(once[index] / once.sum(), 0.005),
                    ),
                    build_rescaling_mistake(twice[index]),
                ],
                decimals=3,
                is_proportion=True,
                code=f"posterior({arguments} ** 2)[{index}]",
            ),
        ],
    )


def build_commute_hypotheses(stream: RandomStream) -> Variant:
    center = stream.draw_integer(24, 40)
    hypotheses = np.arange(center - 4, center + 5)
    observed, error = center + stream.draw_uniform(-0.4, 0.4, 1), stream.draw_uniform(1.2, 1.5)
    likelihoods = (0.2 / error * np.exp(-(((hypotheses - observed) / error) ** 2) / 2)).round(4)
    cutoff = center + stream.draw_choice([-1, 1, 2])
    tail, total = likelihoods[hypotheses >= cutoff].sum(), likelihoods.sum()
    return Variant(
        f"A sample of commuters has a mean journey of {observed:.1f} minutes. For nine "
        "hypothesised population means, the simulated data give the likelihood of that sample "
        "mean. Take these nine as the only possibilities, with a flat prior.",
        {"hypothesis": hypotheses, "likelihood": likelihoods},
        [
            ask_number(
                f"Find the posterior probability that the population mean is {cutoff} or more.",
                Key(tail / total, 0.003),
                f"With a flat prior, the posterior is the likelihood rescaled. The bars from "
                f"{cutoff} up add to {tail:.4f}, and all the bars add to {total:.4f}.",
                [
                    build_rescaling_mistake(tail),
                    Mistake("Wrong tail", f"That is for means below {cutoff}.", 1 - tail / total),
                    Mistake(
                        "End bar left out",
                        f"Include the bar at {cutoff} itself.",
                        likelihoods[hypotheses > cutoff].sum() / total,
                    ),
                ],
                decimals=3,
                is_proportion=True,
                points=2,
                code='bars = posterior(np.ones(9), data["likelihood"])\n'
                f'bars[data["hypothesis"] >= {cutoff}].sum()',
            ),
            build_choice_part(
                "The likelihoods do not add up to 1. Why not?",
                "Each is a probability of the same data, under a different hypothesis",
                "They come from nine different sampling distributions, so nothing "
                "ties their total.",
                {
                    "Too few samples were simulated": "Exact likelihoods would not "
                    "add to 1 either.",
                    "Some hypotheses are missing from the table": "Listing more would not make the "
                    "total 1: a finer grid would push it as high as you like.",
                },
            ),
        ],
    )


PROBLEMS = {
    "weld_scans": Problem("Reverse a probability with Bayes' rule", build_weld_scans),
    "seed_packets": Problem("Update several hypotheses", build_seed_packets),
    "commute_hypotheses": Problem("Turn likelihoods into a posterior", build_commute_hypotheses),
}
