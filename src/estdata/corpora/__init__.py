"""Existing datasets as items: tables of every kind, M2 files and Hub datasets."""
