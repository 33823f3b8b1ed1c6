"""Plain-text tools that knowledge, triage and tracing must agree on."""
