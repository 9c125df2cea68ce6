"""Scanned quiz cards -> choice items. docs/cards.md says how faces are found, read and paired."""
