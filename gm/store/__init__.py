"""SQLAlchemy tables and transactions."""
