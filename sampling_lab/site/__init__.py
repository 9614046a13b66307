"""The lessons as a book of web pages that need no kernel."""

from sampling_lab.site.build import write_site

__all__ = ["write_site"]
