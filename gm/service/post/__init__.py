"""Between the mail servers and the game desk: fetching, the round, the outbox and sending."""
