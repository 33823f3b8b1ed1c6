from connect_site.workspaces.models import Workspace
from mail.contacting import restrict
from mail.models import Message, Restriction, Thread
from mail.reading import Report
from mail.terms import Stage, State
from mail.threads import lock


def apply(workspace: Workspace, report: Report) -> None:
    """Acts on a hard bounce or a complaint, but only one that names a mail that we sent."""
    if not (report.permanent or report.complaint):
        return
    what = "The recipient reported the reply as spam" if report.complaint else "The reply bounced"
    reason = f"{what}: {report.status}" if report.status else what
    for reply in Message.within(workspace).filter(ours=True, message_id__in=report.message_ids):
        recipients = [*reply.to, *reply.cc]
        named = [address for address in recipients if address in report.recipients]
        # Complaints hide the recipient, and a forwarded address bounces under another name.
        for address in named or (recipients if len(recipients) == 1 else []):
            restrict(workspace, address, Restriction.Kind.SUPPRESSED, reason)
        assert reply.thread
        Thread.objects.filter(pk=lock(reply.thread).pk, stage=Stage.RESOLVED).update(stage=Stage.OPEN)
        Thread.objects.filter(pk=reply.thread.pk).update(snoozed_until=None)
        failure = {"state": State.FAILED, "reason": reason, "step": ""}
        answered = reply.answers.update(code="bounced", **failure)
        # With no customer's mail to carry the failure into the inbox, our own does, by having a code.
        Message.objects.filter(pk=reply.pk).update(code="" if answered else "bounced", **failure)
