"""Exporting and erasing one contact, and the retention period."""
