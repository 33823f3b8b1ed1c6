"""Every table has been asked whether a customer's words or address can get into it."""

from django.apps import apps

from assistant.privacy import mentions

# Erasure deletes a person's rows here, or takes their address out. `history` must put a marker in each.
HOLDS_CUSTOMERS = """
    admin.LogEntry django_q.Task workspaces.Change ai.Usage
    mail.Contact mail.Call mail.Thread mail.Message mail.RawMail mail.Attachment
    knowledge.Gap knowledge.Asking knowledge.Record memory.Memory
    autonomy.Draft autonomy.DraftFile autonomy.Revision autonomy.Sentence autonomy.Copy autonomy.Note
    autonomy.FollowUp autonomy.Offer
    assistant.Conversation assistant.Turn assistant.Event assistant.Proposal
    assistant.Chunk assistant.PastReply assistant.RehearsedMail assistant.RehearsedGap
"""
# Staff's own words and choices, which may name a customer, and stay. docs/privacy.md says so.
KEPT_ON_PURPOSE = """
    mail.Restriction mail.Exclusion autonomy.SavedReply assistant.Rehearsal
    knowledge.Source knowledge.Fact knowledge.FactVersion knowledge.Import knowledge.Upload knowledge.Staged
"""
# Ids, codes, counts, hashes, settings and members.
HOLDS_NO_CUSTOMERS = """
    auth.Permission auth.Group contenttypes.ContentType sessions.Session django_q.Schedule django_q.OrmQ
    workspaces.User workspaces.Workspace workspaces.Membership workspaces.OperatorVisit workspaces.Invitation
    workspaces.Tally workspaces.ApiKey workspaces.Receipt ai.ChatModel runtime.Installation
    mail.Mailbox mail.Grant mail.Cursor mail.Intake mail.WebForm mail.Fingerprint
    knowledge.Disagreement knowledge.Lookup knowledge.Site knowledge.Page
    autonomy.Policy autonomy.Decision autonomy.Citation autonomy.Outgoing autonomy.Presence autonomy.Notice
    autonomy.Outage autonomy.Subscription autonomy.Trial autonomy.Standing autonomy.Webhook autonomy.Delivery
    assistant.Checklist assistant.Tally assistant.StaleDay assistant.Retention assistant.PrivacyAction
"""


def test_a_new_model_must_be_classified():
    classified = f"{HOLDS_CUSTOMERS} {KEPT_ON_PURPOSE} {HOLDS_NO_CUSTOMERS}".split()
    assert sorted(classified) == sorted(one._meta.label for one in apps.get_models() if not one._meta.proxy)


def test_what_erasure_rewrites_is_not_classified_as_harmless():
    assert not {one._meta.label for one in (*mentions.STRUCK_OUT, *mentions.KEPT)} & {
        *HOLDS_NO_CUSTOMERS.split()
    }
