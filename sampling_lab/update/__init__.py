"""Copy the course into a student's directory, and merge later corrections into that copy."""

from sampling_lab.update.directory import copy_lessons, copy_templates, update_directory

__all__ = ["copy_lessons", "copy_templates", "update_directory"]
