from autonomy import outbox
from autonomy.gates import Code
from autonomy.models import Draft, Policy
from autonomy.revisions import add_revision

# Mail that is held for one of these may not be from somebody who wants to hear from us.
UNWELCOME = {Code.SUSPECT, Code.INSTRUCTION, Code.NO_CONTACT, Code.FORWARDED, Code.GATE_ERROR}


def send_once(held: Draft) -> None:
    """Says “we have your mail”, if the policy asks for it and we have not written in this thread yet.

    The caller holds the thread's lock. The outbox applies the contact check and the caps.
    """
    policy, thread = Policy.of(held.workspace), held.thread
    if not policy.acknowledge or UNWELCOME & held.hold_codes:
        return
    if thread.drafts.filter(purpose=Draft.Purpose.ACKNOWLEDGEMENT).exists() or thread.messages.filter(
        ours=True
    ):
        return
    note = Draft.objects.create(
        workspace=held.workspace,
        thread=thread,
        purpose=Draft.Purpose.ACKNOWLEDGEMENT,
        status=Draft.Status.RELEASED,
    )
    outbox.put(note, add_revision(note, policy.acknowledgement.replace("\r\n", "\n"), ()), by=None)
