from assistant.triage.flow import triage
from assistant.triage.reading import Ask, Question, Reading

__all__ = ["Ask", "Question", "Reading", "triage"]
