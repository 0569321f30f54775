"""The board, pieces, orders, phases, state and events: frozen values, no I/O."""
