"""Rehearsal in the browser: old mail, worked in the background against the real workspace."""
