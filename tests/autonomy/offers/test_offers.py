import pytest
from django.urls import reverse

from autonomy import drafts
from autonomy.claims import claims_in
from autonomy.models import Draft
from autonomy.models.offers import Offer
from autonomy.offers import making
from autonomy.offers.corrections import correction
from autonomy.offers.manner import changes_of_manner
from autonomy.revisions import add_revision
from knowledge import facts, gaps
from knowledge.models import Fact, Gap, Source
from mail.inbound import Arrival
from mail.models import Message
from mail.sent import take_sent
from memory.directives import Directives, directives
from memory.models import Memory, Tier
from memory.recall import recall
from tests.support.desk import ANSWER, QUESTION, UNKNOWN, fresh
from tests.support.mailroom import CUSTOMER, SUPPORT, eml

DRAFT = f"Hello Ana,\n\nThank you for getting in touch.\n\n{ANSWER}"
TOURS = "Guided moonlight tours leave every Friday at 9pm."


def drafted(desk, text=DRAFT, asked=QUESTION, writer="built-in", **mail):
    """A held draft, made without the agent."""
    message = desk.take(asked, **mail)
    Message.objects.filter(pk=message.pk).update(state="held")
    draft = Draft.objects.create(workspace=desk.workspace, thread=message.thread, writer=writer)
    draft.messages.add(message)
    add_revision(draft, text, claims_in(text, list(desk.source.facts.all()), names=["Ana"]))
    return draft


def send(desk, draft, text, by):
    drafts.edit(draft, text, by=by)
    drafts.release(draft, by=by)
    desk.run_later()
    return list(Offer.objects.filter(reply__thread=draft.thread))


def past(workspace, question, reply):
    return making.offer_from_past(
        workspace, question=question, reply=reply, customer_name="Ana Ruiz", customer_address=CUSTOMER
    )


def offered():
    return sorted(Offer.objects.values_list("question", "text"))


@pytest.fixture
def post(client, staff):
    client.force_login(staff)

    def post(action, offer, **data):
        data = {"question": offer.question, "text": offer.text} | data
        return client.post(reverse(f"offer-{action}", args=[offer.pk]), data, follow=True).text

    return post


def test_only_what_is_new_and_general_is_offered_and_accepting_twice_learns_once(desk, staff, post):
    draft = drafted(desk, asked=f"My order is 48213. {QUESTION} Do you hire out dry suits?")
    text = f"{DRAFT}\n\nAna, we hire out dry suits for £15 a day. Your order 48213 left us on Monday."
    [offer] = send(desk, draft, f"{text} I will ring you tomorrow.\n\nBest wishes,\nSam", staff)
    making.offer_from_reply(offer.reply_id)

    assert offered() == [("Do you hire out dry suits?", "We hire out dry suits for £15 a day.")]
    assert list(Source.objects.all()) == [desk.source]
    assert "Added to your knowledge" in post("accept", offer, text="Dry suits cost £15 a day to hire.")
    assert "Already accepted by Sam" in post("accept", offer)
    learned = Fact.objects.exclude(source=desk.source).get()
    assert "Do you hire out dry suits?" in learned.text
    assert "Dry suits cost £15 a day to hire." in learned.text


def test_nothing_is_offered_for_a_reply_that_was_not_sent_or_hardly_changed(desk, mailroom, staff):
    mailroom.data_answers.append("550 No")
    assert send(desk, drafted(desk), f"{DRAFT} {TOURS}", staff) == []
    trivial = DRAFT.replace("Thank you", "Thanks").replace("have a", "come with a")
    assert send(desk, drafted(desk, subject="Again"), f"{trivial}\n\nKind regards,\nSam", staff) == []
    assert len(desk.sent) == 1


def test_a_reply_from_the_sent_folder_closes_its_gap_and_whoever_waits_is_answered(desk, post):
    first = drafted(desk, "Hello Ana,", UNKNOWN).messages.get()
    gaps.note(first, [UNKNOWN])
    waiting = desk.mail(UNKNOWN, sender="Bo Lind <bo@post.example>")
    text = (
        "Hello Ana,\n\nYes, we run guided moonlight tours of the estuary on every Friday\nin summer.\n\n"
        f"Regards,\nSam Hill\nHead of happy paddling at Tern Kayaks\n\nOn Monday, Ana wrote:\n> {UNKNOWN}"
    )
    raw = eml(text, "Re: A question", SUPPORT, To=CUSTOMER, In_Reply_To=first.message_id)
    take_sent(desk.mailbox, raw, Arrival())
    desk.run()

    assert offered() == [
        (UNKNOWN, "Yes, we run guided moonlight tours of the estuary on every Friday in summer.")
    ]
    gap = Gap.objects.get()
    gaps.merge(
        gap, into=Gap.objects.create(workspace=desk.workspace, question="Tours?", embedding=gap.embedding)
    )
    assert "1 customer was waiting" in post("accept", Offer.objects.get())
    desk.run()
    assert Gap.objects.get().answer.title == UNKNOWN
    assert fresh(waiting).state == "answered_automatically"


def test_a_changed_figure_corrects_the_cited_fact_and_adds_no_rival(desk, staff, post):
    [offer] = send(desk, drafted(desk), DRAFT.replace("2-year", "3-year"), staff)
    count = Fact.objects.count()

    assert (offer.fact.text, offer.text) == (ANSWER, "Paddles have a 3-year warranty.")
    assert "at most 1,200 characters" in post("accept", offer, text="Long. " * 300)
    assert fresh(offer).status == "open"
    post("accept", offer)
    assert (fresh(offer.fact).text, Fact.objects.count()) == (offer.text, count)


def test_a_correction_lapses_when_its_fact_changes(desk, staff, post):
    [offer] = send(desk, drafted(desk), DRAFT.replace("2-year", "3-year"), staff)
    facts.correct(offer.fact, "Paddles have a 5-year warranty.", by=staff)

    page = post("accept", offer)
    assert "This Fact has changed" in page
    assert "No offers are waiting" in page
    assert fresh(offer.fact).text == "Paddles have a 5-year warranty."


RETURNS = "You can return an unused kayak within 30 days of delivery."


@pytest.mark.parametrize(
    ("known", "said", "corrected"),
    [
        (ANSWER, "The warranty on paddles is now 3 years.", "The warranty on paddles is now 3 years."),
        (ANSWER, "It is 3 years.", "Paddles have a 3-year warranty."),
        (RETURNS, "You can return a kayak within 60 days.", RETURNS.replace("30", "60")),
        ("We ship to Norway.", "We no longer ship to Norway.", "We no longer ship to Norway."),
        ("Delivery costs £12.", "Delivery is £14.50.", "Delivery is £14.50."),
        (ANSWER, "Kayaks have a 5-year warranty.", None),
        (ANSWER, "Carbon paddles have a 5-year warranty.", None),
        (ANSWER, "The warranty does not cover rock damage.", None),
        ("Delivery takes 4 working days.", "Delivery to Norway takes 9 working days.", None),
        ("Delivery costs £12.", "Delivery costs £20 if the kayak is over 5 metres.", None),
        ("Delivery costs £12.", "Delivery takes 6 days.", None),
        ("We ship to Norway.", "We do not ship to Iceland.", None),
    ],
)
def test_another_case_is_not_a_correction(known, said, corrected):
    fact = Fact(text=known)
    change = correction(said, [fact], cited=[fact], said=[said], asked="")
    assert (change and change.new) == corrected


def test_a_manner_is_kept_at_the_chosen_tier_and_not_offered_once_memory_says_it(desk, staff, post):
    draft = drafted(desk)
    [offer] = send(desk, draft, DRAFT.replace("Hello Ana", "Dear Ms Ruiz"), staff)
    assert "Select a valid choice" in post("accept", offer, tier=9)
    assert not Memory.objects.exists()

    post("accept", offer, tier=Tier.MAILBOX.value)
    row = Memory.objects.get()
    assert (row.mailbox, row.text, row.tags) == (desk.mailbox, "Be formal.", ["tone:formal"])
    assert send(desk, drafted(desk, subject="Again"), DRAFT.replace("Hello", "Dear"), staff) == []


def test_a_dismissed_manner_is_not_offered_again(desk, staff, post):
    [offer] = send(desk, drafted(desk), DRAFT.replace("Hello", "Hi"), staff)
    post("dismiss", offer)
    assert "Already dismissed by Sam" in post("accept", offer, tier=0)
    assert send(desk, drafted(desk, sender="bo@post.example"), DRAFT.replace("Hello", "Hey"), staff) == []
    assert not Memory.objects.exists()


def test_another_language_becomes_a_directive_and_no_knowledge(desk, staff, post):
    draft = drafted(desk)
    [offer] = send(
        desk, draft, "Hallo Ana,\n\nwir geben auf die Paddel eine Garantie von zwei Jahren.", staff
    )
    post("accept", offer, tier=Tier.CONTACT.value)
    assert directives(recall(desk.mailbox, draft.thread.contact)).language == "de"


def test_cuts_are_read_as_manner_unless_they_change_the_answer(desk):
    closing = "Please do not hesitate to contact us."
    wordy = f"Hello Ana,\n\nUnfortunately, paddles have a 2-year warranty. {RETURNS}\n\n{closing}"
    long = f"{wordy} {'Thank you so much for your patience and your understanding. ' * 3}"
    by_model, by_rote, lengthy = (
        drafted(desk, text, writer=writer, subject=f"{writer} {len(text)}").latest()
        for text, writer in [(wordy, "scripted"), (DRAFT, "built-in"), (long, "scripted")]
    )

    def read(revision, sent, **standing):
        found = changes_of_manner(
            revision, sent, Directives(**standing), desk.source.facts.all(), edited=True
        )
        return [manner.text for manner in found][:1]

    assert read(by_model, wordy.replace(closing, "")) == [f"Never say “{closing[:-1]}”."]
    assert read(by_model, wordy.replace("Unfortunately, p", "P")) == ["Never say “Unfortunately”."]
    assert read(by_model, wordy.replace("Unfortunately, p", "P"), never_say=("unfortunately",)) == []
    assert read(by_model, wordy.replace(" of delivery", "")) == []
    assert read(by_model, wordy.replace(RETURNS, "")) == []
    assert read(by_rote, f"Hello Ana,\n\n{ANSWER}") == ["Be brief."]
    assert read(lengthy, f"Hello Ana,\n\n{ANSWER}") == ["Keep replies under 40 words."]
    assert read(lengthy, "Hello Ana,\n\nI will ask the workshop.") == []


def test_past_replies_are_offered_once_and_never_against_a_fact(desk, other_workspace, post):
    assert past(desk.workspace, UNKNOWN, f"Hi Ana,\n\n{TOURS}") == 1
    post("dismiss", Offer.objects.get())
    assert past(desk.workspace, "Any night tours?", TOURS.replace("Guided", "Our guided")) == 0
    assert past(desk.workspace, QUESTION, ANSWER) == 0
    assert past(desk.workspace, QUESTION, "Paddles have a 1-year warranty.") == 0
    assert past(other_workspace, UNKNOWN, TOURS) == 1


STEPS = "To fit a skeg:\n1. Turn the kayak over.\n2. Slide the skeg into its slot."


@pytest.mark.parametrize(
    ("asked", "reply", "offers"),
    [
        (
            "Do you sell gift cards?",
            "Hi Ana,\n\nYes, we do.\n\nSam",
            [("Do you sell gift cards?", "Yes, we do.")],
        ),
        ("Is my order 48213 ready?", "Yes, it is. It takes 2 hours to assemble.", []),
        ("Any news?", "Your kayak was repainted. It needs a week to dry.", []),
        (
            "I ordered a kayak and the bill seems high.",
            "The extra £12 is the island surcharge. Island deliveries go by ferry.",
            [("", "Island deliveries go by ferry.")],
        ),
        ("How do I fit a skeg?", f"Hello,\n\n{STEPS}", [("How do I fit a skeg?", STEPS)]),
        ("How do I fit a skeg?", f"{STEPS}\n3. Enter code 4471-AB22.\n4. Close the latch.", []),
        (
            f"{UNKNOWN} Is there parking?",
            f"{TOURS} They last 2 hours. Parking is free for customers.\n\n"
            "By the way, gift cards never expire.",
            [
                ("", "Gift cards never expire."),
                (UNKNOWN, f"{TOURS} They last 2 hours."),
                ("Is there parking?", "Parking is free for customers."),
            ],
        ),
        ("\0?" * 50_000, "a, " * 100_000, []),
    ],
    ids=["bare yes", "own order", "leaning", "in doubt", "steps", "broken steps", "two questions", "huge"],
)
def test_each_offer_makes_sense_alone(workspace, asked, reply, offers):
    past(workspace, asked, reply)
    assert offered() == offers


def test_an_offer_is_text_and_only_its_own_workspace_sees_or_decides_it(workspace, outsider, client, post):
    past(workspace, "", "Kayaks marked <b>new</b> come with a free pump.")
    offer = Offer.objects.get()
    assert "&lt;b&gt;new" in client.get(reverse("offers")).text
    assert "This field is required" in post("accept", offer, text=" ")

    client.force_login(outsider)
    assert "free pump" not in client.get(reverse("offers")).text
    for action in ("accept", "dismiss"):
        assert client.post(reverse(f"offer-{action}", args=[offer.pk]), {"text": "x"}).status_code == 404
    assert fresh(offer).status == "open"
