"""Adjective-noun phrases in every case and number."""
