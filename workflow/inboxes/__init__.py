"""Mailboxes and watched folders: documents that arrive with no upload."""
