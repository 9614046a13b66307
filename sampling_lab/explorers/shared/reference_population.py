"""An earlier population, whose sampling distribution supplies the errors for a new sample."""

from helpers import sampling_distribution
from helpers.engine.specs import has_fast_path
from helpers.validation import Array, Estimator, as_count
from sampling_lab.explorers.shared.populations import PopulationLike, get_population


def list_sizes_around(n: int) -> list[int]:
    """Return the options of a sample size slider whose initial value is `n`."""
    n = as_count(n, "n", at_least=2)
    return sorted({max(2, round(n * factor)) for factor in (0.6, 0.8, 1, 1.5, 2, 3)})


class ReferencePopulation:
    """Samples as lessons 04 and 05 do: without replacement, if the population is large enough."""

    def __init__(
        self, population: PopulationLike, estimator: Estimator, sizes: list[int], seed: int
    ) -> None:
        source = get_population(population)
        self.unit, self.parameter = source.unit, source.get_parameter(estimator)
        self.is_fast = has_fast_path(estimator) and max(sizes) <= 300
        self._data, self._estimator, self._seed = source.given, estimator, seed
        self._replace = len(source.values) < 10 * max(sizes)

    def simulate_estimates(self, n: int, count: int) -> Array:
        return sampling_distribution(
            self._data, self._estimator, n, n_samples=count, replace=self._replace, rng=self._seed
        )
