"""The games: who takes part, each phase as it was played, and the keys that people reply with."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "games",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("stage", sa.String, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("practice", sa.Boolean, nullable=False),
        sa.Column("variants", sa.JSON, nullable=False),
        sa.Column("options", sa.JSON, nullable=False),
        sa.Column("house", sa.String, nullable=False),
        sa.Column("seed", sa.String, nullable=False),
        sa.Column("opening", sa.String),
        sa.Column("turn_id", sa.Integer),
        sa.Column("deadline", sa.DateTime),
        sa.Column("wake_at", sa.DateTime),
        sa.Column("paused_at", sa.DateTime),
        sa.Column("fault", sa.String),
        sa.Column("ending", sa.String),
        sa.Column("victors", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_games"),
        sa.UniqueConstraint("name", name="uq_games_name"),
        sa.Index("ix_games_stage", "stage"),
        sa.Index("ix_games_wake_at", "wake_at"),
    )
    op.create_table(
        "members",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("game_id", sa.Integer, nullable=False),
        sa.Column("role", sa.String, nullable=False),
        sa.Column("power", sa.String),
        sa.Column("address", sa.String, nullable=False),
        sa.Column("name", sa.String),
        sa.Column("password", sa.String),
        sa.Column("preferences", sa.JSON, nullable=False),
        sa.Column("first_phase", sa.String),
        sa.Column("last_phase", sa.String),
        sa.Column("departure", sa.String),
        sa.Column("misses", sa.Integer, nullable=False),
        sa.Column("bounced_at", sa.DateTime),
        sa.PrimaryKeyConstraint("id", name="pk_members"),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], name="fk_members_game_id"),
        sa.Index("ix_members_address_departure", "address", "departure"),
        sa.Index("ix_members_game_id", "game_id"),
    )
    op.create_table(
        "absences",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("game_id", sa.Integer, nullable=False),
        sa.Column("member_id", sa.Integer, nullable=False),
        sa.Column("year", sa.Integer, nullable=False),
        sa.Column("since", sa.DateTime, nullable=False),
        sa.Column("until", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_absences"),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], name="fk_absences_game_id"),
        sa.ForeignKeyConstraint(["member_id"], ["members.id"], name="fk_absences_member_id"),
        sa.Index("ix_absences_game_id", "game_id"),
    )
    op.create_table(
        "turns",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("game_id", sa.Integer, nullable=False),
        sa.Column("phase", sa.String, nullable=False),
        sa.Column("issue", sa.Integer, nullable=False),
        sa.Column("opened_at", sa.DateTime, nullable=False),
        sa.Column("judged_at", sa.DateTime),
        sa.Column("undone", sa.Boolean, nullable=False),
        sa.Column("reminded", sa.Boolean, nullable=False),
        sa.Column("graced", sa.Boolean, nullable=False),
        sa.Column("missed", sa.JSON, nullable=False),
        sa.Column("orders", sa.String),
        sa.Column("result", sa.String),
        sa.PrimaryKeyConstraint("id", name="pk_turns"),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], name="fk_turns_game_id"),
        sa.Index("ix_turns_game_id", "game_id"),
        sa.Index("ix_turns_game_id_phase", "game_id", "phase"),
    )
    op.create_table(
        "positions",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("turn_id", sa.Integer, nullable=False),
        sa.Column("edit", sa.String),
        sa.Column("state", sa.String, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_positions"),
        sa.ForeignKeyConstraint(["turn_id"], ["turns.id"], name="fk_positions_turn_id"),
        sa.Index("ix_positions_turn_id", "turn_id"),
    )
    op.create_table(
        "sheets",
        sa.Column("turn_id", sa.Integer, nullable=False),
        sa.Column("power", sa.String, nullable=False),
        sa.Column("orders", sa.String),
        sa.Column("haste", sa.String),
        sa.Column("vote", sa.String),
        sa.PrimaryKeyConstraint("turn_id", "power", name="pk_sheets"),
        sa.ForeignKeyConstraint(["turn_id"], ["turns.id"], name="fk_sheets_turn_id"),
    )
    op.create_table(
        "plans",
        sa.Column("game_id", sa.Integer, nullable=False),
        sa.Column("phase", sa.String, nullable=False),
        sa.Column("power", sa.String, nullable=False),
        sa.Column("lines", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("game_id", "phase", "power", name="pk_plans"),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], name="fk_plans_game_id"),
    )
    op.create_table(
        "articles",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("game_id", sa.Integer, nullable=False),
        sa.Column("issue", sa.Integer),
        sa.Column("column", sa.String, nullable=False),
        sa.Column("power", sa.String),
        sa.Column("signed", sa.Boolean, nullable=False),
        sa.Column("dateline", sa.String, nullable=False),
        sa.Column("text", sa.String, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_articles"),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], name="fk_articles_game_id"),
        sa.Index("ix_articles_game_id_issue", "game_id", "issue"),
    )
    op.create_table(
        "deeds",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("game_id", sa.Integer, nullable=False),
        sa.Column("at", sa.DateTime, nullable=False),
        sa.Column("phase", sa.String),
        sa.Column("by", sa.String, nullable=False),
        sa.Column("line", sa.String, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_deeds"),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], name="fk_deeds_game_id"),
        sa.Index("ix_deeds_game_id", "game_id"),
    )
    op.create_table(
        "keys",
        sa.Column("token", sa.String, nullable=False),
        sa.Column("address", sa.String, nullable=False),
        sa.Column("member_id", sa.Integer),
        sa.Column("turn_id", sa.Integer),
        sa.Column("scope", sa.String, nullable=False),
        sa.Column("issued_at", sa.DateTime, nullable=False),
        sa.Column("held", sa.JSON),
        sa.PrimaryKeyConstraint("token", name="pk_keys"),
        sa.ForeignKeyConstraint(["member_id"], ["members.id"], name="fk_keys_member_id"),
        sa.ForeignKeyConstraint(["turn_id"], ["turns.id"], name="fk_keys_turn_id"),
        sa.Index("ix_keys_member_id_turn_id", "member_id", "turn_id"),
    )
    op.create_table(
        "tallies",
        sa.Column("name", sa.String, nullable=False),
        sa.Column("count", sa.Integer, nullable=False),
        sa.Column("until", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_tallies"),
        sa.Index("ix_tallies_until", "until"),
    )
