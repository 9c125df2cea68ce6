"""Scanned quiz cards -> choice items. docs/scans.md says how faces are found, read and paired."""
