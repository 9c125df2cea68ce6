"""Exam papers and their keys -> choice items. docs/exams.md says which layouts are read, and how."""
