"""Drivers: each runs one kind of reader over its inputs and stores the result. Only they write readings."""
