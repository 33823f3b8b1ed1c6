"""Read-only calls to the business's own systems, for questions about one customer's own order."""
