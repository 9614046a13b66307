"""python -m benchmarks [PART ...] [EXPLORER ...]"""

import os
import sys
from collections.abc import Callable

from benchmarks import (
    analysis,
    calibration,
    classroom,
    custom,
    lessons,
    resampling,
    site,
    sliders,
    testing,
)

PARTS: dict[str, Callable[[], None]] = {
    "resampling": resampling.print_report,
    "testing": testing.print_report,
    "analysis": analysis.print_report,
    "calibration": calibration.print_report,
    "site": site.print_report,
    "lessons": lessons.print_report,
    "classroom": classroom.print_report,
    "custom": custom.print_report,
    "sliders": lambda: sliders.print_report([]),
}

if __name__ == "__main__":
    os.environ["TQDM_DISABLE"] = "1"
    chosen = sys.argv[1:] or list(PARTS)
    if unknown := set(chosen) - {*PARTS, *sliders.EXPLORERS}:
        sys.exit(f"Unknown: {', '.join(unknown)}. Name an explorer, or one of {', '.join(PARTS)}.")
    for name, print_report in PARTS.items():
        if name in chosen:
            print_report()
            print()
    if explorers := [name for name in chosen if name in sliders.EXPLORERS]:
        sliders.print_report(explorers)
