"""`explore.your_data`: a form that builds one call of `analyze_data`."""
