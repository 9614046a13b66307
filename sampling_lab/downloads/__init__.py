"""Read a class's submissions, as a course system downloads them. No notebook is run."""

from sampling_lab.downloads.download import Download, StudentWork, open_download
from sampling_lab.downloads.layouts import STUDENT_RULES, Student

__all__ = ["STUDENT_RULES", "Download", "Student", "StudentWork", "open_download"]
