"""Hollowmere Outdoor, a camping shop that does not exist."""

from pathlib import Path

from django.db import transaction

from assistant.demo import orders
from connect_site import home
from connect_site.workspaces.models import Membership, Role, User, Workspace
from knowledge import sources
from mail.loopback import HOST
from mail.models import Call, Contact, Exclusion, Mailbox, Restriction, WebForm
from mail.terms import Channel, Lead
from memory.models import Memory, Tier

SUPPORT = "help@hollowmere.example"
TRADE = "trade@hollowmere.example"
FOLDERS = {SUPPORT: "INBOX", TRADE: "Trade"}
RECEIVING_SERVER = "mx.hollowmere.example"
MANAGER = "manager@hollowmere.example"


def password() -> str:
    return home.secret("demo-password").replace("-", "").replace("_", "")[:14]


@transaction.atomic
def load() -> Workspace:
    """The demo's workspace, made the first time and left as it is after that."""
    if existing := Workspace.objects.filter(kind=Workspace.Kind.DEMO).first():
        return existing
    workspace = Workspace.objects.create(
        name="Hollowmere Outdoor (invented)",
        slug="hollowmere-demo",
        time_zone="Europe/London",
        kind=Workspace.Kind.DEMO,
    )
    manager = User.objects.create_user(MANAGER, password(), name="Demo manager")
    Membership.objects.create(workspace=workspace, user=manager, role=Role.MANAGER)
    for file in sorted((Path(__file__).parent / "knowledge").iterdir()):
        sources.add_file(workspace, file.name, file.read_bytes())
    sources.add_text(workspace, "Staff notes", "Staff may waive a repair fee once a customer.", internal=True)
    Exclusion.objects.create(workspace=workspace, kind=Exclusion.Kind.DOMAIN, value="paybureau.example")
    WebForm.objects.create(
        workspace=workspace, mailbox=_mailbox(workspace, SUPPORT, role="support", agent_on=True)
    )
    _memory(workspace, _mailbox(workspace, TRADE, role="sales", agent_on=False))
    _contacts(workspace, manager)
    orders.add_lookup(workspace)
    return workspace


def _mailbox(workspace: Workspace, address: str, *, role: str, agent_on: bool) -> Mailbox:
    return Mailbox.objects.create(
        workspace=workspace,
        address=address,
        name="Hollowmere Outdoor",
        role=role,
        signature="Best wishes,\nHollowmere Outdoor",
        agent_on=agent_on,
        connected=False,  # Until the post office opens.
        imap_host=HOST,
        smtp_host=HOST,
        receiving_server=RECEIVING_SERVER,
        folder=FOLDERS[address],
    )


def _memory(workspace: Workspace, trade: Mailbox) -> None:
    rows = (
        Memory(key="tone", text="Warm and plain.", tags=["tone:friendly"]),
        Memory(key="claims", text="No tent is proof against every storm.", tags=["never-say:stormproof"]),
        Memory(
            tier=Tier.CHANNEL, channel=Channel.EMAIL, key="length", text="Be brief.", tags=["max-words:180"]
        ),
        Memory(tier=Tier.MAILBOX, mailbox=trade, key="tone", text="Businesslike.", tags=["tone:formal"]),
    )
    for row in rows:
        row.workspace = workspace
        row.save()


def _contacts(workspace: Workspace, manager: User) -> None:
    def contact(name: str, address: str, lead: str = Lead.NEW) -> Contact:
        return Contact.objects.create(workspace=workspace, name=name, address=address, lead=lead)

    def remember(about: Contact, key: str, text: str, tag: str) -> None:
        Memory.objects.create(
            workspace=workspace, tier=Tier.CONTACT, contact=about, key=key, text=text, tags=[tag]
        )

    contact("Marta Keel", "marta@fellschool.example", Lead.ACTIVE_CLIENT)
    remember(
        contact("Walter Finch", "walter@post.example"), "tone", "Prefers a formal letter.", "tone:formal"
    )
    remember(contact("Nell Hartigan", "nell@trailpaper.example"), "press", "A journalist.", "review")
    remember(
        contact("Victor Sloe", "victor@post.example"), "dispute", "Only the owner writes to him.", "block"
    )
    Restriction.objects.create(workspace=workspace, address="carl@post.example", reason="Asked us by phone")
    Call.objects.create(
        workspace=workspace,
        contact=contact("Ruth Calder", "ruth@post.example", Lead.CONTACTED),
        notes="Ruth is going abroad. Told her that she can return unused items within 90 days of delivery.",
        by=manager,
    )
