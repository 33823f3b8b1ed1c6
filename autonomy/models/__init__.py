from autonomy.models.decisions import Decision
from autonomy.models.drafts import Citation, Draft, Revision, Sentence
from autonomy.models.follow_ups import FollowUp
from autonomy.models.outgoing import Outgoing
from autonomy.models.policy import Policy

__all__ = ["Citation", "Decision", "Draft", "FollowUp", "Outgoing", "Policy", "Revision", "Sentence"]
