"""Tells other systems of held, escalated and sent replies, as the Standard Webhooks specification has it."""
