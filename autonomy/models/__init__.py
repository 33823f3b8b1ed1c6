from autonomy.models.decisions import Decision
from autonomy.models.desk import Note, Presence, SavedReply
from autonomy.models.drafts import Citation, Draft, DraftFile, Revision, Sentence
from autonomy.models.follow_ups import FollowUp
from autonomy.models.notices import Notice, Outage, Subscription
from autonomy.models.offers import Offer
from autonomy.models.outgoing import Copy, Outgoing
from autonomy.models.policy import Policy
from autonomy.models.trust import Standing, Trial
from autonomy.models.webhooks import Delivery, Webhook

__all__ = [
    "Citation",
    "Copy",
    "Decision",
    "Delivery",
    "Draft",
    "DraftFile",
    "FollowUp",
    "Note",
    "Notice",
    "Offer",
    "Outage",
    "Outgoing",
    "Policy",
    "Presence",
    "Revision",
    "SavedReply",
    "Sentence",
    "Standing",
    "Subscription",
    "Trial",
    "Webhook",
]
