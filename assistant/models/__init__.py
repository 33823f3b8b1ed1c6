from assistant.models.chat import Conversation, Event, Proposal, Turn
from assistant.models.dashboard import StaleDay, Tally
from assistant.models.onboarding import Checklist
from assistant.models.rehearsals import Chunk, PastReply, Rehearsal, RehearsedGap, RehearsedMail

__all__ = [
    "Checklist",
    "Chunk",
    "Conversation",
    "Event",
    "PastReply",
    "Proposal",
    "Rehearsal",
    "RehearsedGap",
    "RehearsedMail",
    "StaleDay",
    "Tally",
    "Turn",
]
