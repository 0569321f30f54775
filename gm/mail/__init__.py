"""IMAP, SMTP, Maildir, MIME, quoting and bounces. Knows no Diplomacy."""
