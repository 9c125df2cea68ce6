"""Recipes: TOML files that take sources to a release."""
