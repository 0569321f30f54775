"""From the raw bytes of a mail to what its sender newly wrote."""

from gm.mail.reading.limits import MAX_BYTES, Unreadable
from gm.mail.reading.message import Message, NewText, read

__all__ = ["MAX_BYTES", "Message", "NewText", "Unreadable", "read"]
