"""The machinery behind the statistics: estimator specs, index blocks and vectorised paths."""
