from assistant.models.chat import Conversation, Event, Proposal, Turn
from assistant.models.dashboard import StaleDay, Tally
from assistant.models.onboarding import Checklist
from assistant.models.privacy import PrivacyAction, Retention
from assistant.models.rehearsals import Chunk, PastReply, Rehearsal, RehearsedGap, RehearsedMail

__all__ = [
    "Checklist",
    "Chunk",
    "Conversation",
    "Event",
    "PastReply",
    "PrivacyAction",
    "Proposal",
    "Rehearsal",
    "RehearsedGap",
    "RehearsedMail",
    "Retention",
    "StaleDay",
    "Tally",
    "Turn",
]
