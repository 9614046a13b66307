"""Grade an assignment from a class's download, without running any student's code."""

from sampling_lab.grading.run import grade_assignment

__all__ = ["grade_assignment"]
