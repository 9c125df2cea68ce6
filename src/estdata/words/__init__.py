"""Word meanings: from a definition to its word."""
