"""A game and its life: founding, seats, turns, deadlines and the end."""
