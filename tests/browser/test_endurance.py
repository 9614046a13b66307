"""A long session does not accumulate memory."""

from tests.course import LESSONS, read_cells

MAX_MEGABYTES = 300  # Binder guarantees 450 for the server and its kernels
# pandas imports pyarrow if it is installed. Only a benchmark's peer library requires it.
EXCLUDE_PYARROW = "__import__('sys').modules.setdefault('pyarrow', None)"
COUNT_WIDGETS = """sum(isinstance(x, __import__('ipywidgets').Widget) and bool(x.comm)
    for x in __import__('gc').get_objects())"""


def test_memory_stays_level(lab):
    lesson = LESSONS[2]
    lab.open(lesson.name)
    lab.evaluate(EXCLUDE_PYARROW)
    lab.run_all()
    index, source = next(
        (index, cell.source)
        for index, cell in enumerate(read_cells(lesson))
        if cell.cell_type == "code" and "explore.sampling(" in cell.source
    )

    def measure_after(move_count, rerun_count):
        for _ in range(rerun_count):
            lab.rerun(index, source)
        lab.activate(index).locator(".noUi-handle").first.focus()
        for move in range(move_count):
            lab.page.keyboard.press("ArrowLeft" if move % 100 >= 50 else "ArrowRight")
            lab.evaluate("None")  # waits for the kernel, so that no move is coalesced
        lab.evaluate("__import__('gc').collect()")
        return lab.find_kernel_process().memory_info().rss / 1e6, lab.evaluate(COUNT_WIDGETS)

    megabytes, widget_count = measure_after(50, 2)
    later_megabytes, later_widget_count = measure_after(200, 12)
    print(f"The kernel used {megabytes:.0f} MB, then {later_megabytes:.0f} MB.")
    assert later_widget_count == widget_count
    assert later_megabytes < min(MAX_MEGABYTES, megabytes + 10)
