"""A lesson that has not been run does not reveal the answer to a prediction."""

import pytest

from tests.course import LESSONS, read_cells
from tests.refresh import find_covered_cells, get_collapsed_label


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_covered_outputs_are_collapsed_with_a_blank_label(lesson):
    cells = [cell for cell in find_covered_cells(read_cells(lesson)) if cell.outputs]
    assert all(cell.metadata.jupyter.outputs_hidden for cell in cells)
    assert [label for cell in cells if (label := get_collapsed_label(cell).strip())] == []
