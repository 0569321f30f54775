"""Proposals and votes that have lapsed, which a correction can bring back, and who wrote each article."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("games", sa.Column("lapsed", sa.JSON, nullable=False, server_default="[]"))
    op.add_column("articles", sa.Column("member_id", sa.Integer))
