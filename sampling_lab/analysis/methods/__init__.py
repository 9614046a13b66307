"""Each method takes a `Design` and returns a `Fit`. It raises EstimationError if none exists."""
