"""The commands in a mail: single lines, blocks, conditions and times. Orders are passed on unread."""
