"""The application around `helpers`: explorers, exercises, file reading, reports and the site."""
