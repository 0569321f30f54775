"""Mail that came, mail to go, and how far the service has got."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "incoming",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("fingerprint", sa.String, nullable=False),
        sa.Column("arrived_at", sa.DateTime, nullable=False),
        sa.Column("fate", sa.String, nullable=False),
        sa.Column("sender", sa.String),
        sa.Column("fault", sa.String),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("raw", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_incoming"),
        sa.UniqueConstraint("fingerprint", name="uq_incoming_fingerprint"),
        sa.Index("ix_incoming_fate_arrived_at", "fate", "arrived_at"),
    )
    op.create_table(
        "outgoing",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("message_id", sa.String, nullable=False),
        sa.Column("recipient", sa.String, nullable=False),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("game", sa.String),
        sa.Column("phase", sa.String),
        sa.Column("in_reply_to", sa.String),
        sa.Column("references", sa.String, nullable=False),
        sa.Column("answers", sa.String),
        sa.Column("queued_at", sa.DateTime, nullable=False),
        sa.Column("progress", sa.String, nullable=False),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("retry_at", sa.DateTime),
        sa.Column("settled_at", sa.DateTime),
        sa.Column("fault", sa.String),
        sa.Column("subject", sa.String, nullable=False),
        sa.Column("text", sa.String, nullable=False),
        sa.Column("html", sa.String),
        sa.PrimaryKeyConstraint("id", name="pk_outgoing"),
        sa.UniqueConstraint("message_id", name="uq_outgoing_message_id"),
        sa.Index("ix_outgoing_recipient_queued_at", "recipient", "queued_at"),
        sa.Index("ix_outgoing_recipient_game", "recipient", "game"),
        sa.Index("ix_outgoing_progress_settled_at", "progress", "settled_at"),
    )
    op.create_table(
        "drawings",
        sa.Column("digest", sa.String, nullable=False),
        sa.Column("drawn", sa.Boolean, nullable=False, index=True),
        sa.Column("packed_svg", sa.LargeBinary, nullable=False),
        sa.Column("png", sa.LargeBinary),
        sa.PrimaryKeyConstraint("digest", name="pk_drawings"),
    )
    op.create_table(
        "enclosures",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("outgoing_id", sa.Integer, nullable=False, index=True),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("media_type", sa.String, nullable=False),
        sa.Column("content", sa.LargeBinary),
        sa.Column("digest", sa.String, index=True),
        sa.PrimaryKeyConstraint("id", name="pk_enclosures"),
        sa.ForeignKeyConstraint(["outgoing_id"], ["outgoing.id"], name="fk_enclosures_outgoing_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["digest"], ["drawings.digest"], name="fk_enclosures_digest"),
    )
    op.create_table(
        "cursors",
        sa.Column("mailbox", sa.String, nullable=False),
        sa.Column("since", sa.DateTime, nullable=False),
        sa.Column("position", sa.String),
        sa.PrimaryKeyConstraint("mailbox", name="pk_cursors"),
    )
    op.create_table(
        "marks",
        sa.Column("name", sa.String, nullable=False),
        sa.Column("at", sa.DateTime, nullable=False),
        sa.Column("note", sa.String),
        sa.PrimaryKeyConstraint("name", name="pk_marks"),
    )
    # Mail that was in the mailbox before this moment is somebody else's.
    op.execute("INSERT INTO marks (name, at) VALUES ('installed', strftime('%Y-%m-%d %H:%M:%S.000000', 'now'))")
