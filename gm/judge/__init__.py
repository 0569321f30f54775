"""Legality, movement, retreats, adjustments and the year: pure functions that name no variant."""
