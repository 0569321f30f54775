"""A gamesmaster for Diplomacy by email."""
