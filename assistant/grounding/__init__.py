from assistant.grounding.findings import ANSWERED, Finding, Grounding
from assistant.grounding.flow import ground

__all__ = ["ANSWERED", "Finding", "Grounding", "ground"]
