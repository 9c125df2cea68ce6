"""Label Studio itself: a local server, and a connection to any server. Knows nothing of items or the store."""
