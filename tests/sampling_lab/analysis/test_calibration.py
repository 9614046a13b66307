"""A seeded subset of benchmarks/calibration.py: the cells where the usual methods fail."""

import pytest

from benchmarks.calibration import measure_cell
from benchmarks.calibration_jobs import JOBS
from benchmarks.calibration_samples import Cell, Setting

JOBS_BY_NAME = {job.name: job for job in JOBS}


@pytest.mark.parametrize(
    ("name", "setting", "population"),
    [
        ("mean", Setting((10,)), "skewed"),
        ("SD", Setting((10,)), "skewed"),
        ("difference in means", Setting((10, 50), 3), "normal"),
        ("several groups", Setting((10, 30, 30), 3), "normal"),
        ("slope", Setting((30,), 3), "normal"),
        ("correlation", Setting((30,), 3), "normal"),
        ("regression, rare label", Setting((60,), 3), "normal"),
        ("cluster mean", Setting((10,)), "normal"),
        ("cluster median", Setting((30,)), "normal"),
        ("cluster several groups, between", Setting((30,)), "normal"),
        ("cluster goodness of fit", Setting((30,)), "tied"),
        ("permutation_test", Setting((10, 50), 3), "normal"),
        ("association_test", Setting((30,), 3), "normal"),
    ],
)
def test_default_is_calibrated_where_the_reference_is_not(name, setting, population):
    result = measure_cell(JOBS_BY_NAME[name], Cell(setting, population), 400)
    assert 0.02 <= result.error_rate <= 0.075 + result.monte_carlo_error
    assert result.coverage is None or result.coverage >= 0.92 - result.monte_carlo_error
    assert result.error_rate < result.reference_rate
    assert result.refusal_rate == 0


@pytest.mark.parametrize("name", ["cluster 90th percentile", "stratified 90th percentile"])
def test_interval_for_a_tail_quantile_of_a_survey_covers(name):
    assert measure_cell(JOBS_BY_NAME[name], Cell(Setting((30,)), "normal"), 400).coverage >= 0.95


@pytest.mark.parametrize("job", JOBS, ids=JOBS_BY_NAME)
def test_every_job_runs(job):
    result = measure_cell(job, next(job.list_cells()), 5)
    assert result.sample_count >= 4
    assert result.error_rate <= 0.4
