"""Seats, commands, deadlines and the round: joins the rest."""
