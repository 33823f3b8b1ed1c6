import re

from assistant.demo import story
from autonomy.gates import Code
from autonomy.models import Sentence
from connect_site.workspaces.models import Workspace
from mail.models import Message
from mail.reading import read_letter
from mail.terms import State
from tests.support.running import database_url, eventually, started

# The built-in writer only quotes, so these need a chat model, a fault, a race, a restore or a person.
NOT_IN_THE_STORY = {
    Code.UNSUPPORTED, Code.PROMISE, Code.MODEL_FAILED, Code.GATE_ERROR, Code.PERSON_REPLIED,
    Code.FACT_CHANGED, Code.TOO_MANY, Code.THANKS_LOOP, Code.BY_HAND, Code.GUIDED, Code.FOLLOW_UP,
    Code.READY, Code.ANSWERED_BEFORE, Code.POSTED, Code.NOT_EARNED, Code.SPOT_CHECK, Code.CORRECTION,
    Code.TURNED_DOWN, Code.BEFORE_RESTORE,
}  # fmt: skip


def test_the_demos_mail_shows_every_outcome_and_hold_reason_and_is_told_once(transactional_db, tmp_path):
    home = {"CONNECT_HOME": str(tmp_path), "DATABASE_URL": database_url()}
    with started("demo", tmp_path / "first.log", **home) as first:
        eventually(lambda: list(tmp_path.glob("demo/told-*")))
        eventually(lambda: not Message.objects.filter(state=State.WAITING).exists())
    mails = Message.objects.count()
    with started("demo", tmp_path / "second.log", **home) as again:
        [password] = re.findall("Password: .*", first.output)
        assert password in again.output
    assert Message.objects.count() == mails
    assert "Traceback" not in first.output + again.output

    workspace = Workspace.objects.get()
    shown = set()
    for number, scene in enumerate(story.scenes()):
        message = Message.objects.get(identity=read_letter(story.as_mail(workspace, number, scene)).identity)
        holds = [hold["code"] for draft in message.drafts.all() for hold in draft.holds]
        assert scene["shows"] in (message.state, message.code, *holds), (scene["subject"], message.reason)
        shown |= {message.state, message.code, *holds}
    assert set(State) - shown == {State.WAITING, State.IMPORTED, State.SENT}
    assert set(Code) - shown <= NOT_IN_THE_STORY
    assert Sentence.objects.filter(verdict="unsupported", promise=True).exists(), (
        "a person's edit shows these"
    )
