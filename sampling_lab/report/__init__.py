"""What a class believes, from the notebooks that it hands in. No notebook is run."""

from sampling_lab.report.report import write_report

__all__ = ["write_report"]
