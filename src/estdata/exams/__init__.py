"""Exam papers and their keys -> choice items. docs/exams.md says which layouts are read, and how."""

READER_VERSION = 6
"""Raise it when the reader improves, and the next run reads every paper and deck again."""
