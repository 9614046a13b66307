"""Right and wrong attempts at the exercises of lessons 01 to 08, written by a model.

`RIGHT` and `WRONG` map an exercise's name to a list of attempts. `attempt(seed)` returns what a
student would pass to `check`. The comment above each wrong attempt names its mistake.
"""

import random
import statistics

import numpy as np
import pandas as pd
from scipy import stats

from helpers import (
    bootstrap,
    confidence_interval,
    coverage,
    credible_limit,
    dmeans,
    explore,
    likelihood_bars,
    load,
    mean,
    median,
    plots,
    posterior,
    reverse_shift,
    sampling_distribution,
    std,
    var,
)

RIGHT = {}
WRONG = {}

penguins = load("penguins")
gentoo = penguins.query("species == 'Gentoo'").dropna(subset="body_mass_g")
gentoo_mass = gentoo["body_mass_g"]
chinstrap_mass = penguins.query("species == 'Chinstrap'")["body_mass_g"]
delays = load("flight_delays")["delay"]
airline_delays = load("flight_delays").query("carrier == 'YV'")["delay"]
apples = load("apples")["weight"]
batch_3 = load("kombucha").query("batch == 3")["volume"]
batch_4 = load("kombucha").query("batch == 4")["volume"]
machine = stats.norm(1000, 10)


def make_constant(answer):
    """Return an attempt that ignores its seed."""
    return lambda seed: answer


def round_values(values, digits=2):
    return tuple(round(float(value), digits) for value in values)


def compute_middle_95(values):
    return np.percentile(values, [2.5, 97.5])


# Lesson 01


def trim_by_removing(sample):
    kept = list(sample)
    kept.remove(min(kept))
    kept.remove(max(kept))
    return statistics.mean(kept)


RIGHT["trimmed_mean"] = [
    make_constant(lambda x: sum(sorted(x)[1:-1]) / (len(x) - 2)),
    make_constant(lambda x: np.sort(x)[1:-1].mean()),
    make_constant(lambda x: (sum(x) - min(x) - max(x)) / (len(x) - 2)),
    make_constant(trim_by_removing),
]
WRONG["trimmed_mean"] = [
    # Drops only the largest.
    make_constant(lambda x: np.mean(sorted(x)[:-1])),
    # Does not sort.
    make_constant(lambda x: np.mean(list(x)[1:-1])),
    # Drops every tied extreme.
    make_constant(lambda x: np.mean([value for value in x if min(x) < value < max(x)])),
    # Trims a percentage.
    make_constant(lambda x: stats.trim_mean(x, 0.2)),
    make_constant(lambda x: stats.trim_mean(x, 0.25)),
    # Divides by the original size.
    make_constant(lambda x: sum(sorted(x)[1:-1]) / len(x)),
]


def pool_by_loop(first, second):
    total = 0
    for group in (first, second):
        for value in group:
            total += (value - group.mean()) ** 2
    return total / (len(first) + len(second) - 2)


RIGHT["pooled_variance"] = [
    make_constant(pool_by_loop),
    make_constant(lambda x, y: np.average([var(x), var(y)], weights=[len(x) - 1, len(y) - 1])),
    make_constant(lambda x, y: np.concatenate([x - x.mean(), y - y.mean()]).var(ddof=2)),
]
WRONG["pooled_variance"] = [
    # Ignores the groups' sizes.
    make_constant(lambda x, y: (var(x) + var(y)) / 2),
    # Measures from the grand mean.
    make_constant(lambda x, y: var(np.concatenate([x, y]))),
    # Subtracts 1 from the total count, not 2.
    make_constant(lambda x, y: var(np.concatenate([x - x.mean(), y - y.mean()]))),
    # Weights NumPy's variance, which divides by n.
    make_constant(lambda x, y: np.average([x.var(), y.var()], weights=[len(x) - 1, len(y) - 1])),
]

flippers = gentoo["flipper_length_mm"]
RIGHT["gentoo_sd"] = [
    make_constant(std(flippers)),
    make_constant(penguins.groupby("species")["flipper_length_mm"].std()["Gentoo"]),
    make_constant(round(statistics.stdev(flippers), 2)),
]
WRONG["gentoo_sd"] = [
    # Divides by n.
    make_constant(np.std(flippers)),
    # Uses every species.
    make_constant(penguins["flipper_length_mm"].std()),
    # Also drops the birds of unknown sex.
    make_constant(std(gentoo.dropna()["flipper_length_mm"])),
    # Gives the variance.
    make_constant(var(flippers)),
]

# Lesson 02


def make_mean_simulator(n, n_samples=10_000, model=None):
    def attempt(seed):
        return lambda population: sampling_distribution(
            model or population, mean, n, n_samples=n_samples, rng=seed
        )

    return attempt


RIGHT["halve_standard_error"] = [
    make_mean_simulator(40),
    make_mean_simulator(40, n_samples=5_000),
    lambda seed: lambda values: np.random.default_rng(seed).choice(values, (10_000, 40)).mean(1),
]
WRONG["halve_standard_error"] = [
    # Only doubles the sample size.
    make_mean_simulator(20),
    # Takes more samples, not larger ones.
    make_mean_simulator(10, n_samples=40_000),
    # Guesses a round number.
    make_mean_simulator(50),
    # Halves the population's SD.
    make_mean_simulator(10, model=stats.norm(1000, 5)),
]


def make_range_loop(spread=np.ptp, count=2_000, replace=False, reseed=False):
    def attempt(seed):
        def sample_ranges(population, n):
            rng = np.random.default_rng(seed)
            ranges = []
            for _ in range(count):
                if reseed:
                    rng = np.random.default_rng(seed)
                ranges.append(spread(rng.choice(population, n, replace=replace)))
            return ranges

        return sample_ranges

    return attempt


def make_shuffled_ranges(seed):
    def sample_ranges(population, n):
        rng = np.random.default_rng(seed)
        samples = np.array([rng.permutation(population)[:n] for _ in range(2_000)])
        return samples.max(axis=1) - samples.min(axis=1)

    return sample_ranges


RIGHT["sample_ranges"] = [
    make_range_loop(),
    make_range_loop(lambda x: float(max(x) - min(x))),
    make_shuffled_ranges,
]
WRONG["sample_ranges"] = [
    # Draws with replacement.
    make_range_loop(replace=True),
    # Draws the same sample every time.
    make_range_loop(reseed=True),
    # Returns from inside the loop.
    make_range_loop(count=1),
    # Does not sort before taking the ends.
    make_range_loop(lambda x: x[-1] - x[0]),
]


def simulate_delay_means(n, seed, replace=False):
    return sampling_distribution(delays, mean, n, replace=replace, rng=seed)


def count_fines_by_loop(seed):
    rng = random.Random(seed)
    flights = list(delays)
    fines = 0
    for _ in range(10_000):
        if sum(rng.sample(flights, 40)) / 40 > 30:
            fines += 1
    return fines / 10_000


RIGHT["late_mean"] = [
    lambda seed: np.mean(simulate_delay_means(40, seed) > 30),
    lambda seed: round(pd.Series(simulate_delay_means(40, seed, replace=True)).gt(30).mean(), 2),
    count_fines_by_loop,
]
WRONG["late_mean"] = [
    # Counts single flights.
    make_constant((delays > 30).mean()),
    # Takes the other tail.
    lambda seed: np.mean(simulate_delay_means(40, seed) < 30),
    # Gives a percentage.
    lambda seed: 100 * np.mean(simulate_delay_means(40, seed) > 30),
    # Simulates the wrong sample size.
    lambda seed: np.mean(simulate_delay_means(50, seed) > 30),
    # Swaps the 30 and the 40.
    lambda seed: np.mean(simulate_delay_means(30, seed) > 40),
]


def make_explorer(estimator=np.max, population=delays, get_size=int, histogram=plots.histogram):
    def attempt(seed):
        def draw(ax, n=10):
            values = sampling_distribution(
                population, estimator, get_size(n), n_samples=2_000, rng=seed
            )
            plots.axis(ax, f"Samples of {n}", "longest delay (minutes)", xlim=(0, 850))
            histogram(ax, values)
            return f"The standard error is {std(values):.1f} minutes."

        return explore.custom(draw, n=(2, 100))

    return attempt


def make_plain_explorer(seed):
    def draw(ax, n):
        samples = np.random.default_rng(seed).choice(delays, (2_000, n))
        ax.hist(samples.max(axis=1), bins=30)

    return explore.custom(draw, n=(5, 200, 5))


RIGHT["own_explorer"] = [
    make_explorer(),
    make_explorer(max, histogram=lambda ax, values: ax.hist(values, bins=40, density=True)),
    make_plain_explorer,
]
WRONG["own_explorer"] = [
    # Keeps the example's median.
    make_explorer(median),
    # Keeps the example's machine.
    make_explorer(population=machine),
    # Ignores the slider.
    make_explorer(get_size=lambda n: 10),
    # Draws samples that are 25% too large, or too small.
    make_explorer(get_size=lambda n: round(1.25 * n)),
    make_explorer(get_size=lambda n: round(0.75 * n)),
    # Draws the population.
    make_explorer(histogram=lambda ax, values: plots.histogram(ax, delays)),
]

# Lesson 03


def compute_percentile_interval(sample, seed, estimator=mean, **options):
    return confidence_interval(sample, estimator, method="percentile", rng=seed, **options)


RIGHT["eighty_percent"] = [
    lambda seed: np.percentile(bootstrap(apples, mean, rng=seed), [10, 90]),
    lambda seed: pd.Series(bootstrap(apples, mean, rng=seed)).quantile([0.1, 0.9]),
    lambda seed: round_values(compute_percentile_interval(apples, seed, level=0.8)),
]
WRONG["eighty_percent"] = [
    # Leaves 20% in each tail.
    lambda seed: np.percentile(bootstrap(apples, mean, rng=seed), [20, 80]),
    # Gives a 75% or an 85% interval.
    lambda seed: compute_percentile_interval(apples, seed, level=0.75),
    lambda seed: compute_percentile_interval(apples, seed, level=0.85),
    # Changes only one end.
    lambda seed: np.percentile(bootstrap(apples, mean, rng=seed), [2.5, 80]),
    # Gives proportions where percentages belong.
    lambda seed: np.percentile(bootstrap(apples, mean, rng=seed), [0.1, 0.9]),
    # Uses the apples, not their means.
    make_constant(np.percentile(apples, [10, 90])),
]


def make_error_loop(
    resample=lambda x, rng: rng.choice(x, len(x)), estimator=np.mean, spread=np.std
):
    def attempt(seed):
        def bootstrap_error(sample):
            rng = np.random.default_rng(seed)
            return spread([estimator(resample(sample, rng)) for _ in range(2_000)])

        return bootstrap_error

    return attempt


RIGHT["bootstrap_error"] = [
    make_error_loop(),
    make_error_loop(lambda x, rng: x.sample(frac=1, replace=True, random_state=rng), spread=std),
    lambda seed: lambda x: np.random.default_rng(seed).choice(x, (2_000, len(x))).mean(1).std(),
    lambda seed: (
        lambda x: stats.bootstrap((x,), np.mean, n_resamples=2_000, rng=seed).standard_error
    ),
]
WRONG["bootstrap_error"] = [
    # Resamples without replacement.
    make_error_loop(lambda x, rng: rng.permutation(x)),
    # Gives the variance.
    make_error_loop(spread=np.var),
    # Divides by the root of the number of resamples.
    make_error_loop(spread=stats.sem),
    # Makes each resample 2,000 long.
    make_error_loop(lambda x, rng: rng.choice(x, 2_000)),
]

RIGHT["chinstrap_mass"] = [
    lambda seed: compute_middle_95(bootstrap(chinstrap_mass, mean, rng=seed)),
    lambda seed: compute_percentile_interval(chinstrap_mass, seed),
    lambda seed: round_values(compute_middle_95(bootstrap(chinstrap_mass, np.mean, rng=seed))),
    lambda seed: (
        stats.bootstrap(
            (chinstrap_mass,), np.mean, method="percentile", rng=seed
        ).confidence_interval
    ),
]
WRONG["chinstrap_mass"] = [
    # Uses the birds, not their means.
    make_constant(compute_middle_95(chinstrap_mass)),
    # Gives a 90% interval.
    lambda seed: np.percentile(bootstrap(chinstrap_mass, mean, rng=seed), [5, 95]),
    # Has one wrong percentile.
    lambda seed: np.percentile(bootstrap(chinstrap_mass, mean, rng=seed), [5, 97.5]),
    lambda seed: np.percentile(bootstrap(chinstrap_mass, mean, rng=seed), [2.5, 95]),
    # Uses every species.
    lambda seed: compute_percentile_interval(penguins["body_mass_g"].dropna(), seed),
    # Estimates the median.
    lambda seed: compute_percentile_interval(chinstrap_mass, seed, median),
]

# Lesson 04

RIGHT["red_twice"] = [
    make_constant(posterior([0.3, 0.7], [(4 / 5) ** 2, (2 / 5) ** 2])),
    make_constant(posterior(posterior([0.3, 0.7], [0.8, 0.4]), [0.8, 0.4])),
    make_constant(round_values(posterior([0.3, 0.7], stats.binom.pmf(2, 2, [0.8, 0.4])))),
]
WRONG["red_twice"] = [
    # Adds the probabilities.
    make_constant(posterior([0.3, 0.7], [4 / 5 + 4 / 5, 2 / 5 + 2 / 5])),
    # Does not put the ball back.
    make_constant(posterior([0.3, 0.7], [4 / 5 * 3 / 4, 2 / 5 * 1 / 4])),
    # Counts the first draw twice.
    make_constant(posterior(posterior([0.3, 0.7], [0.8, 0.4]), [0.8**2, 0.4**2])),
]


def update_by_loop(prior, likelihood):
    products = [prior[i] * likelihood[i] for i in range(len(prior))]
    return [product / sum(products) for product in products]


RIGHT["update"] = [
    make_constant(lambda prior, likelihood: prior * likelihood / np.dot(prior, likelihood)),
    make_constant(update_by_loop),
    make_constant(
        lambda prior, likelihood: pd.Series(prior * likelihood) / sum(prior * likelihood)
    ),
]
WRONG["update"] = [
    # Does not rescale.
    make_constant(lambda prior, likelihood: prior * likelihood),
    # Divides by the wrong total.
    make_constant(lambda prior, likelihood: prior * likelihood / likelihood.sum()),
    # Ignores the prior.
    make_constant(lambda prior, likelihood: likelihood / likelihood.sum()),
]


def compute_limit_from_bars(seed, n=40, level=0.95):
    means = sampling_distribution(machine, mean, n, rng=seed)
    bars = likelihood_bars(means, center=1000, observed=mean(batch_4), width=0.25)
    return credible_limit(bars.index, posterior(np.ones(len(bars)), bars), level)


def compute_limit_from_grid(seed):
    grid = np.arange(980, 1010, 0.25)
    likelihood = stats.norm(grid, 10 / np.sqrt(40)).pdf(mean(batch_4))
    return credible_limit(grid, likelihood / likelihood.sum())


RIGHT["underfilled"] = [
    compute_limit_from_bars,
    lambda seed: round(compute_limit_from_bars(seed), 2),
    compute_limit_from_grid,
]
WRONG["underfilled"] = [
    # Gives the lower limit.
    lambda seed: compute_limit_from_bars(seed, level=0.05),
    # Gives the upper limit of a two-sided interval.
    lambda seed: compute_limit_from_bars(seed, level=0.975),
    # Simulates the wrong sample size.
    lambda seed: compute_limit_from_bars(seed, n=10),
    lambda seed: compute_limit_from_bars(seed, n=50),
    # Does not shift the distribution.
    lambda seed: np.percentile(sampling_distribution(machine, mean, 40, rng=seed), 95),
]

# Lesson 05


def simulate_wait_errors(seed):
    return sampling_distribution(stats.expon(scale=30), mean, 3, n_samples=100_000, rng=seed) - 30


RIGHT["server_limit"] = [
    lambda seed: np.percentile(150 - simulate_wait_errors(seed), 10),
    lambda seed: round(150 - np.quantile(simulate_wait_errors(seed), 0.9), 2),
    make_constant(180 - stats.gamma(3, scale=10).ppf(0.9)),
]
WRONG["server_limit"] = [
    # Gives the upper limit.
    lambda seed: np.percentile(150 - simulate_wait_errors(seed), 90),
    # Gives the lower limit of a two-sided interval.
    lambda seed: np.percentile(150 - simulate_wait_errors(seed), 5),
    # Does not mirror.
    lambda seed: np.percentile(150 + simulate_wait_errors(seed), 10),
]


def reflect_percentiles(estimates, observed):
    low, high = pd.Series(estimates).quantile([0.025, 0.975])
    return 2 * observed - high, 2 * observed - low


def index_sorted_limits(estimates, observed):
    candidates = sorted(observed - (estimate - observed) for estimate in estimates)
    return [candidates[int(0.025 * len(candidates))], candidates[int(0.975 * len(candidates))]]


RIGHT["basic_interval"] = [
    make_constant(lambda estimates, observed: compute_middle_95(observed - (estimates - observed))),
    make_constant(reflect_percentiles),
    make_constant(index_sorted_limits),
]
WRONG["basic_interval"] = [
    # Gives the percentile interval.
    make_constant(lambda estimates, observed: compute_middle_95(estimates)),
    # Gives the high end first.
    make_constant(lambda estimates, observed: 2 * observed - compute_middle_95(estimates)),
    # Measures the errors from the estimates' own mean.
    make_constant(
        lambda estimates, observed: compute_middle_95(observed - (estimates - estimates.mean()))
    ),
    # Gives a 90% interval.
    make_constant(lambda estimates, observed: np.percentile(2 * observed - estimates, [5, 95])),
]

RIGHT["safety_check"] = [
    lambda seed: compute_middle_95(110 - (simulate_delay_means(5, seed) - mean(delays))),
    lambda seed: round_values(
        compute_middle_95(
            reverse_shift(
                simulate_delay_means(5, seed, replace=True), center=mean(delays), observed=110
            )
        )
    ),
    lambda seed: list(
        110 + delays.mean() - np.quantile(simulate_delay_means(5, seed), [0.975, 0.025])
    ),
]
WRONG["safety_check"] = [
    # Does not mirror.
    lambda seed: compute_middle_95(110 + (simulate_delay_means(5, seed) - mean(delays))),
    # Does not turn the means into errors.
    lambda seed: compute_middle_95(110 - simulate_delay_means(5, seed)),
    # Uses the errors of single flights.
    make_constant(compute_middle_95(110 - (delays - mean(delays)))),
    # Gives a 90% interval.
    lambda seed: np.percentile(110 - (simulate_delay_means(5, seed) - mean(delays)), [5, 95]),
]

# Lesson 06

TAILS = [0.025, 0.975]
RIGHT["t_for_z"] = [
    make_constant(stats.t(6, loc=mean(batch_3), scale=stats.sem(batch_3)).ppf(TAILS)),
    make_constant(confidence_interval(batch_3, method="t")),
    make_constant(stats.ttest_1samp(batch_3, 1000).confidence_interval()),
    make_constant(round_values(mean(batch_3) + np.array([-2.447, 2.447]) * batch_3.sem())),
]
WRONG["t_for_z"] = [
    # Has n degrees of freedom.
    make_constant(stats.t(7, loc=mean(batch_3), scale=stats.sem(batch_3)).ppf(TAILS)),
    # Scales by the SD.
    make_constant(stats.t(6, loc=mean(batch_3), scale=std(batch_3)).ppf(TAILS)),
    # Omits loc and scale.
    make_constant(stats.t(6).ppf(TAILS)),
]

RIGHT["t_statistic"] = [
    make_constant(lambda x, mu: (mean(x) - mu) / (std(x) / np.sqrt(len(x)))),
    make_constant(lambda x, mu: stats.ttest_1samp(x, mu).statistic),
    make_constant(lambda x, mu: float(x.mean() - mu) * (x.size / x.var(ddof=1)) ** 0.5),
]
WRONG["t_statistic"] = [
    # Uses NumPy's SD, which divides by n.
    make_constant(lambda x, mu: (x.mean() - mu) / (x.std() / np.sqrt(len(x)))),
    # Omits the parentheses.
    make_constant(lambda x, mu: (mean(x) - mu) / std(x) / np.sqrt(len(x))),
    # Has the wrong sign.
    make_constant(lambda x, mu: (mu - mean(x)) / stats.sem(x)),
    # Drops the sign.
    make_constant(lambda x, mu: abs(mean(x) - mu) / stats.sem(x)),
]

squares = 29 * var(apples)
RIGHT["variance_interval"] = [
    make_constant(squares / stats.chi2(29).ppf([0.975, 0.025])),
    make_constant(round_values(sorted(squares / end for end in stats.chi2.interval(0.95, 29)))),
    lambda seed: compute_middle_95(squares / np.random.default_rng(seed).chisquare(29, 100_000)),
]
WRONG["variance_interval"] = [
    # Does not mirror.
    make_constant(var(apples) * stats.chi2(29).ppf(TAILS) / 29),
    # Gives the high end first.
    make_constant(squares / stats.chi2(29).ppf(TAILS)),
    # Gives the interval for the SD.
    make_constant(np.sqrt(squares / stats.chi2(29).ppf([0.975, 0.025]))),
    # Has n degrees of freedom.
    make_constant(squares / stats.chi2(30).ppf([0.975, 0.025])),
]

# Lesson 07

length, depth = gentoo["bill_length_mm"], gentoo["bill_depth_mm"]
RIGHT["keep_pairs"] = [
    lambda seed: std(bootstrap((length, depth), dmeans, paired=True, rng=seed)),
    lambda seed: round(np.std(bootstrap(length - depth, mean, n_resamples=2_000, rng=seed)), 2),
    make_constant((length - depth).sem()),
]
WRONG["keep_pairs"] = [
    # Still treats the columns as groups.
    make_constant(np.hypot(length.sem(), depth.sem())),
    # Gives the SD of the differences.
    make_constant(std(length - depth)),
    # Subtracts the standard errors.
    make_constant(length.sem() - depth.sem()),
]


def make_shuffle_loop(p_value, get_split_index=lambda first, second: len(first), shuffle=True):
    def attempt(seed):
        def shuffle_p_value(first, second):
            rng = np.random.default_rng(seed)
            pooled = np.concatenate([first, second])
            n = get_split_index(first, second)
            null = []
            for _ in range(2_000):
                if shuffle:
                    rng.shuffle(pooled)
                null.append(pooled[:n].mean() - pooled[n:].mean())
            return p_value(np.array(null), first.mean() - second.mean())

        return shuffle_p_value

    return attempt


def compute_upper_tail(null, observed):
    return (np.sum(null >= observed) + 1) / (len(null) + 1)


def make_list_shuffle_test(seed):
    def shuffle_p_value(first, second):
        rng = random.Random(seed)
        pooled = [*first.tolist(), *second.tolist()]
        count = 1
        for _ in range(2_000):
            rng.shuffle(pooled)
            if sum(pooled[: len(first)]) >= first.sum() - 1e-9:
                count += 1
        return count / 2_001

    return shuffle_p_value


RIGHT["shuffle_p_value"] = [
    make_shuffle_loop(compute_upper_tail),
    make_shuffle_loop(lambda null, observed: np.mean(np.append(null, observed) >= observed)),
    make_list_shuffle_test,
]
WRONG["shuffle_p_value"] = [
    # Can be zero.
    make_shuffle_loop(lambda null, observed: np.mean(null >= observed)),
    # Leaves out ties.
    make_shuffle_loop(lambda null, observed: (np.sum(null > observed) + 1) / 2_001),
    # Is two-sided.
    make_shuffle_loop(lambda null, observed: compute_upper_tail(abs(null), abs(observed))),
    # Splits into two groups of equal size.
    make_shuffle_loop(
        compute_upper_tail, get_split_index=lambda first, second: (len(first) + len(second)) // 2
    ),
    # Discards the shuffled copy.
    make_shuffle_loop(compute_upper_tail, shuffle=False),
]

masses = (gentoo_mass, chinstrap_mass)
RIGHT["species_gap"] = [
    make_constant(confidence_interval(masses, dmeans, method="t")),
    make_constant(stats.ttest_ind(*masses, equal_var=False).confidence_interval()),
    make_constant(list(round_values(confidence_interval(masses, dmeans, method="t"), 1))),
]
WRONG["species_gap"] = [
    # Pools the variances.
    make_constant(stats.ttest_ind(*masses).confidence_interval()),
    # Subtracts in the wrong order.
    make_constant(confidence_interval((chinstrap_mass, gentoo_mass), dmeans, method="t")),
    # Uses z.
    make_constant(confidence_interval(masses, dmeans, method="z")),
]

# Lesson 08

RIGHT["coverage_table"] = [
    lambda seed: coverage(delays, mean, 100, methods=["t"], rng=seed),
    lambda seed: coverage(delays, np.mean, 100, methods=["t"], n_samples=1_000, rng=seed).round(3),
    lambda seed: coverage(delays.to_numpy(), mean, n=100, methods=["z", "t"], rng=seed),
]
WRONG["coverage_table"] = [
    # Changes the number of samples, not their size.
    lambda seed: coverage(delays, mean, 10, methods=["t"], n_samples=100, rng=seed),
    # Truncates the population to 100 flights.
    lambda seed: coverage(delays[:100], mean, 10, methods=["t"], rng=seed),
    # Types one zero too many.
    lambda seed: coverage(delays, mean, 1_000, methods=["t"], rng=seed),
]


def count_misses_by_loop(lows, highs, truth):
    below = above = 0
    for low, high in zip(lows, highs, strict=True):
        if high < truth:
            below += 1
        elif low > truth:
            above += 1
    return [below / len(lows), above / len(lows)]


RIGHT["misses"] = [
    make_constant(lambda lows, highs, truth: (np.mean(highs < truth), np.mean(lows > truth))),
    make_constant(count_misses_by_loop),
    make_constant(lambda lows, highs, truth: 1 - np.mean([highs >= truth, lows <= truth], axis=1)),
]
WRONG["misses"] = [
    # Counts a limit equal to `truth` as a miss.
    make_constant(lambda lows, highs, truth: (np.mean(highs <= truth), np.mean(lows >= truth))),
    # Swaps the two proportions.
    make_constant(lambda lows, highs, truth: (np.mean(lows > truth), np.mean(highs < truth))),
    # Compares the wrong ends.
    make_constant(lambda lows, highs, truth: (np.mean(lows < truth), np.mean(highs > truth))),
    # Gives counts.
    make_constant(lambda lows, highs, truth: (np.sum(highs < truth), np.sum(lows > truth))),
]


def compute_bootstrap_t(seed, sign=-1):
    resamples = np.random.default_rng(seed).choice(airline_delays, (5_000, len(airline_delays)))
    t = (resamples.mean(axis=1) - airline_delays.mean()) / stats.sem(resamples, axis=1)
    return compute_middle_95(airline_delays.mean() + sign * t * airline_delays.sem())


RIGHT["small_airline"] = [
    lambda seed: confidence_interval(airline_delays, mean, method="bootstrap-t", rng=seed),
    lambda seed: round_values(
        confidence_interval(airline_delays, method="bootstrap-t", n_resamples=2_000, rng=seed)
    ),
    compute_bootstrap_t,
]
WRONG["small_airline"] = [
    # Ignores the skew.
    make_constant(confidence_interval(airline_delays, method="t")),
    # Uses a method that undercovers for skewed data.
    lambda seed: compute_percentile_interval(airline_delays, seed),
    # Estimates the median, not the mean.
    lambda seed: compute_percentile_interval(airline_delays, seed, median),
    # Does not mirror.
    lambda seed: compute_bootstrap_t(seed, sign=1),
]
