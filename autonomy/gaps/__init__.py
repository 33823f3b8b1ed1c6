"""What the answer to a gap does for the customers who waited on it."""
