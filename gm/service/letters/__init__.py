"""The letters that a game sends of its own accord."""
