"""Populations, seeds and panels that several explorers use."""
