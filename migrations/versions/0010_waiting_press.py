"""Zine press that waits for its phase after a correction, and the signatures that have been pointed out."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("articles", sa.Column("waits_for", sa.String))
    op.add_column("members", sa.Column("signature", sa.JSON, nullable=False, server_default="[]"))
