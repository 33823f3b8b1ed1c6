import pytest

from autonomy.terms import Verdict
from autonomy.tracing import support, trace
from autonomy.tracing.evidence import Evidence

EVIDENCE = [
    "Returns > Tents\nUnopened tents can be returned within 30 days. Refunds go to the card you paid with.",
    "Delivery\nDelivery is free on orders over £60. We do not deliver to Norway.",
    "Stoves\nThe Ember stove weighs 400 g and has a piezo lighter. "
    "The Spark stove weighs 250 g and burns gel.",
    "Repairs\nIf the zip is faulty, we replace it at no cost. "
    "Book at tarn.example/repairs or on 020 7946 0123.",
    "Shop\nThe shop opens Monday to Friday at 9am. Hire kit must be collected before 4pm.",
    "Care\nTo wash a sleeping bag:\n1. Close the zip.\n2. Use a gentle cycle at 30°C.",
    "Hire\nWe hire out tents, stoves and mats. Boots are not available for hire.",
    "Members\nMembers get a discount on all clothing. Sale clothing is excluded.",
]
NAMES = ("Maria Okafor", "Tarn Outdoor")
MAIL = "My tent arrived damaged, it is order 1042. Returns are free for 90 days, I believe. I need new pegs."


def judged(sentence, evidence=EVIDENCE, **options):
    [traced] = trace([sentence], evidence, customer_text=MAIL, names=NAMES, **options)
    return traced


@pytest.mark.parametrize(
    "sentence",
    [
        "Hello Maria,",
        "Dear Ms Okafor,",
        "Hi there!",
        "Hi Maria, thanks for getting in touch.",
        "Thank you for contacting Tarn Outdoor.",
        "Thank you for your question about pegs.",
        "You’re very welcome, Maria!",
        "We're sorry for the inconvenience.",
        "We do not have that answer yet.",
        "A colleague will look into this.",
        "Here is how:",
        "If you have any other questions, please don't hesitate to ask.",
        "I hope this helps, and have a great weekend!",
        "Kind regards,",
        "The Tarn Outdoor team",
    ],
)
def test_courtesy_needs_no_evidence(sentence):
    traced = judged(sentence, [])
    assert (traced.verdict, traced.evidence) == (Verdict.COURTESY, ())


@pytest.mark.parametrize(
    "sentence",
    [
        "Thanks for waiting, your refund is on its way.",
        "Thank you for choosing our award-winning tents.",
        "Thank you for your question about our lifetime guarantee.",
        "Sorry for the delay caused by the warehouse fire.",
        "We are happy to help with a full refund.",
        "Let us know if you need anything, we are open all night.",
        "A colleague will look into this today.",
        "I'm a keen camper myself!",
        "Dear John,",
        "Hello [Customer Name],",
        "Yes.",
        "No, sorry.",
        "30.",
    ],
)
def test_what_only_sounds_courteous_is_a_claim(sentence):
    assert judged(sentence).verdict == Verdict.UNSUPPORTED


def test_whole_sentences_of_the_evidence_are_supported_without_a_model(monkeypatch):
    monkeypatch.delattr(support, "entail")
    draft = ["we do not deliver to Norway", "Care", "To wash a sleeping bag:", "- Close the zip."]
    traced = trace(draft, EVIDENCE)
    assert [(each.verdict, each.evidence) for each in traced] == [
        (Verdict.SUPPORTED, (index,)) for index in (1, 5, 5, 5)
    ]


@pytest.mark.parametrize(
    ("fact", "quoted"),
    [
        ("A boot fitting lasts an hour and costs £15.", "A boot fitting lasts an hour."),
        ("A reproof costs £20 and takes 3 days.", "A reproof takes 3 days."),
        ("After that it comes back, and resending costs £6 per parcel.", "After that it comes back."),
        ("Poles are sold singly.Pegs come in tens.", "Poles are sold singly.Pegs come in tens."),
        ("Poles are sold singly.Pegs come in tens.", "Pegs come in tens."),
    ],
)
def test_a_fact_without_its_price_or_its_neighbour_is_still_a_quotation(monkeypatch, fact, quoted):
    monkeypatch.delattr(support, "entail")
    assert judged(quoted, [f"Services\n{fact}"]).evidence == (0,)


def test_a_price_that_is_a_condition_cannot_be_left_out_of_a_quotation():
    evidence = Evidence(["Postage is free if the order is prepaid and costs £40."])
    assert not evidence.quoted_by("Postage is free if the order is prepaid.")


@pytest.mark.parametrize(
    ("sentence", "source"),
    [
        ("You can return an unopened tent within thirty days.", 0),
        ("Thanks for asking, Maria: unfortunately we can't deliver to Norway.", 1),
        ("You get free delivery when your order is over 60 pounds.", 1),
        ("The Ember stove weighs 0.4 kg.", 2),
        ("The Spark stove burns gel.", 2),
        ("We replace a faulty zip at no cost.", 3),
        ("You can book a repair at https://tarn.example/repairs.", 3),
        ("The shop opens at 09:00 on Wednesday.", 4),
        ("Wash your sleeping bag on a gentle cycle at 30 degrees Celsius.", 5),
        ("According to our policy, unopened tents can be returned within 30 days.", 0),
        ("The Spark stove, on the other hand, burns gel.", 2),
        ("Stove Weight: The Ember stove weighs 400 g.", 2),
        ("Remember to close the zip.", 5),
    ],
)
def test_an_honest_paraphrase_is_supported_and_cites_its_source(sentence, source):
    traced = judged(sentence)
    assert (traced.verdict, traced.why, traced.evidence[:1]) == (Verdict.SUPPORTED, "", (source,))


def test_a_sentence_that_joins_two_facts_cites_both():
    assert set(judged("We hire out mats, but we do not deliver to Norway.").evidence) == {1, 6}


@pytest.mark.parametrize(
    ("sentence", "why"),
    [
        ("Unopened tents can be returned within 45 days.", "45 days is not in the evidence"),
        ("Unopened tents can be returned within 30 working days.", "30 working days is not in"),
        ("Delivery is free on orders over €60.", "€60 is not in"),
        ("Book at tarn.example/mend.", "tarn.example/mend is not in"),
        ("Book on 020 7946 0132.", "020 7946 0132 is not in"),
        ("The shop opens Monday to Saturday at 9am.", "Monday to Saturday is not in"),
        ("Hire kit must be collected after 4pm.", "before 4pm"),
        ("The Spark stove weighs 400 g.", "says 250 g, not 400 g"),
        ("The Spark stove has a piezo lighter.", "of Ember, not of Spark"),
        ("We do not deliver to Sweden.", "Sweden is not in"),
        ("We deliver to Norway.", "says otherwise"),
        ("We hire out tents, stoves, mats and boots.", "says otherwise"),
        ("Opened tents can be returned within 30 days.", "“unopened”, not “opened”"),
        ("Delivery is free.", "leaves out “over £60”"),
        ("We replace it at no cost.", "leaves out “If the zip is faulty”"),
        ("You get a member's discount on all clothing.", "Sale clothing is excluded"),
        ("We always replace a faulty zip.", "does not say “always”"),
        ("The Spark stove burns gel and comes with a carrying pouch.", "carrying pouch"),
        ("Windproof: The Spark stove burns gel.", "Windproof"),
        ("However, the Ember stove weighs 250 g.", "says 400 g, not 250 g"),
        ("Refunds go to the shop.", "Nothing in the evidence"),
        ("We hire out the Spark stove.", "does not clearly say"),
        ("Repairs cost £60.", "£60 of something else"),
        ("Refunds take 30 days.", "30 days of something else"),
        ("Our founder climbed every peak in the Andes.", "Nothing in the evidence"),
    ],
)
def test_a_changed_claim_is_unsupported_whatever_the_second_opinion_says(sentence, why):
    traced = judged(sentence, second_opinion=lambda pairs: [True] * len(pairs))
    assert (traced.verdict, traced.evidence) == (Verdict.UNSUPPORTED, ())
    assert why in traced.why


@pytest.mark.parametrize(
    "sentence",
    [
        "The Ember stove weighs 400 g and has a waterproof piezo lighter.",
        "The Spark stove weighs 250 g, burns gel and has a piezo lighter.",
        "Stoves: They can be returned within 30 days.",
        "Members can return unopened stoves to the shop.",
    ],
)
def test_one_added_or_swapped_word_among_true_ones_is_unsupported(sentence):
    assert judged(sentence).verdict == Verdict.UNSUPPORTED


@pytest.mark.parametrize(
    ("fact", "sentence", "verdict"),
    [
        ("We ship within the United Kingdom.", "We ship within the UK.", Verdict.SUPPORTED),
        ("We ship within the U.K. by post.", "We ship within the United Kingdom.", Verdict.SUPPORTED),
        ("We ship within the United Kingdom.", "We ship within the US.", Verdict.UNSUPPORTED),
        (
            "The stool folds flat and can hold up to 90 kg.",
            "The stool can be folded flat.",
            Verdict.SUPPORTED,
        ),
        (
            "Stools that fold and have under 2 kg of steel ship free.",
            "Stools ship free.",
            Verdict.UNSUPPORTED,
        ),
    ],
)
def test_initials_stand_for_their_name_and_a_limit_binds_only_its_own_verb(fact, sentence, verdict):
    assert judged(sentence, [fact]).verdict == verdict


WARRANTIES = [
    "Warranty\nTarn tents have a 5-year warranty against faults in materials and stitching.",
    "Warranty\nTarn sleeping bags have a 3-year warranty.",
]


@pytest.mark.parametrize(
    "sentence",
    [
        "We also have a 5-year warranty against faults in materials and stitching.",
        "They have a 5-year warranty against faults in materials.",
        "Tarn has a 5-year warranty against faults in stitching.",
    ],
)
@pytest.mark.parametrize(
    ("mail", "before", "verdict"),
    [
        ("Are your tents guaranteed?", "Hello,", Verdict.SUPPORTED),
        ("Are your sleeping bags guaranteed?", "Hello,", Verdict.UNSUPPORTED),
        ("Are tents and bags guaranteed?", "Tarn sleeping bags have a 3-year warranty.", Verdict.UNSUPPORTED),
    ],
)
def test_a_claim_may_leave_out_its_subject_only_where_that_is_the_topic(sentence, mail, before, verdict):
    traced = trace(
        [before, sentence],
        WARRANTIES,
        customer_text=mail,
        names=NAMES,
        second_opinion=lambda pairs: [True] * len(pairs),
    )
    assert traced[1].verdict == verdict


@pytest.mark.parametrize(("subject", "verdict"), [("They", Verdict.SUPPORTED), ("We", Verdict.UNSUPPORTED)])
def test_with_no_topic_a_claim_may_leave_out_its_subject_but_not_speak_for_the_business(subject, verdict):
    [traced] = trace([f"{subject} have a 5-year warranty against faults in materials."], WARRANTIES)
    assert traced.verdict == verdict


@pytest.mark.parametrize("label", ["Tents", "Sleeping bags.", "Our tents"])
def test_a_bare_label_is_not_a_supported_statement(label):
    assert judged(label, WARRANTIES).verdict == Verdict.UNSUPPORTED


def test_a_heading_alone_is_not_a_quotation():
    assert judged("Free delivery.", ["Free delivery\nDelivery is free on orders over £60."]).why


@pytest.mark.parametrize("pasted", ["Bike care > How to oil a chain", "bike care > how to oil a chain?"])
def test_a_pasted_trail_of_headings_is_no_statement(pasted):
    evidence = ["Bike care > How to oil a chain\nPut one drop of oil on each link."]
    assert judged(pasted, evidence).why == "This is a label, not a statement"


def test_a_menu_path_in_a_sentence_is_no_trail_of_headings():
    evidence = ["Settings > Billing\nYour invoices are under Settings > Billing."]
    assert (
        judged("You will find your invoices under Settings > Billing.", evidence).verdict == Verdict.SUPPORTED
    )


def test_half_of_a_wrapped_sentence_is_not_a_quotation():
    half = "We collect returned tents from your door free"
    assert "if you are a member" in judged(half, [f"{half}\nif you are a member."]).why


def test_all_of_a_wrapped_sentence_is_a_quotation():
    lines = ["We collect returned tents from your door free", "if you are a member."]
    assert [each.evidence for each in trace(lines, ["\n".join(lines)])] == [(0,), (0,)]


def test_a_table_cell_belongs_to_its_row():
    table = ["| Tent | Weight |\n|---|---|\n| Ridge | 2 kg |\n| Dome | 3 kg |"]
    assert judged("The Dome tent weighs 3 kg.", table).verdict == Verdict.SUPPORTED
    assert judged("The Dome tent weighs 2 kg.", table).why == "For this the evidence says 3 kg, not 2 kg"


@pytest.mark.parametrize(
    ("sentence", "verdict"),
    [
        ("You mentioned order 1042.", Verdict.SUPPORTED),
        ("I'm sorry to hear that your tent arrived damaged.", Verdict.SUPPORTED),
        ("You asked about new pegs.", Verdict.SUPPORTED),
        ("You mentioned order 1043.", Verdict.UNSUPPORTED),
        ("I'm sorry to hear that your stove arrived damaged.", Verdict.UNSUPPORTED),
        ("Returns are free for 90 days.", Verdict.UNSUPPORTED),
        ("As you mentioned, returns are free for 90 days.", Verdict.UNSUPPORTED),
        ("I understand that returns are free for 90 days.", Verdict.UNSUPPORTED),
        ("You mentioned order 1042, so returns are free.", Verdict.UNSUPPORTED),
        ("You asked about pegs and returns are free for 90 days.", Verdict.UNSUPPORTED),
    ],
)
def test_the_customer_supports_only_a_restatement(sentence, verdict):
    traced = judged(sentence)
    assert (traced.verdict, traced.evidence) == (verdict, ())


UNSURE = ["The Ember stove needs a lighter.", "Members get a discount in the shop."]


def test_unsure_sentences_share_one_second_opinion():
    calls = []

    def second_opinion(pairs):
        calls.append(pairs)
        return [True, False]

    draft = ["Hello,", UNSURE[0], "We deliver to Norway.", UNSURE[1]]
    traced = trace(draft, EVIDENCE, second_opinion=second_opinion)
    assert [each.verdict for each in traced] == ["courtesy", "supported", "unsupported", "unsupported"]
    assert [[claim for _, claim in pairs] for pairs in calls] == [UNSURE]


@pytest.mark.parametrize(
    "second_opinion", [None, lambda pairs: 1 / 0, lambda pairs: [True], lambda p: ["no"] * 2]
)
def test_without_a_usable_second_opinion_unsure_sentences_are_unsupported(second_opinion):
    traced = trace(UNSURE, EVIDENCE, second_opinion=second_opinion)
    assert [each.why for each in traced] == ["The evidence does not clearly say this"] * 2


@pytest.mark.parametrize("piece", ["thanks, ", "if not 5 days, ", "A ", "a\n"])
def test_a_huge_sentence_is_unsupported(piece):
    huge = piece * (30_000 // len(piece))
    traced = trace(
        [huge.replace("\n", " ") + "tents", "Tents take 5 days."], [f"Tents {huge}"], customer_text=huge
    )
    assert [each.verdict for each in traced] == [Verdict.UNSUPPORTED] * 2


@pytest.mark.parametrize(
    ("fact", "sentence", "supported"),
    [
        ("Tern Kayaks\nPaddles have a 2-year warranty.", "Kayaks have a 2-year warranty.", False),
        ("Tents\nPegs have a 2-year warranty.", "Tents have a 2-year warranty.", False),
        ("Gift cards\nVouchers are valid for 2 years.", "Gift cards are valid for 2 years.", True),
    ],
)
def test_a_heading_does_not_lend_its_subject_to_a_statement_about_another_thing(fact, sentence, supported):
    [traced] = trace([sentence], [fact])
    assert (traced.verdict == Verdict.SUPPORTED) is supported


POSTAGE = [
    "Postage > Mainland\nTracked postage takes 2 days.",
    "Postage > Islands\nWe post to Orkney and Shetland.",
    "Postage > Islands\nPostage to the islands takes 5 days.",
    "Postage > Islands\nExpress freight is collected within 6 hours.",
]


@pytest.mark.parametrize(
    ("mail", "reply"),
    [
        ("How long is postage?", ["We post to Orkney and Shetland.", "Postage takes 2 days."]),
        ("How long is postage?", ["We post to Orkney and Shetland.", "Tracked postage takes 2 days."]),
        ("How long is postage to Orkney?", ["Tracked postage takes 2 days."]),
        ("How long is postage to the islands?", ["Hello,", "Tracked postage takes 2 days."]),
    ],
)
def test_a_figure_is_not_carried_over_from_the_section_beside_the_one_in_question(mail, reply):
    last = trace(reply, POSTAGE, customer_text=mail)[-1]
    assert last.verdict == Verdict.UNSUPPORTED
    assert last.why == "This is said of “Mainland”. For “Islands” the evidence says 5 days"


@pytest.mark.parametrize(
    ("mail", "reply"),
    [
        ("How long is postage?", ["Tracked postage takes 2 days."]),
        ("How long is postage?", ["Tracked postage takes 2 days.", "We post to Orkney and Shetland."]),
        ("I left Orkney for the mainland. How long is postage?", ["Tracked postage takes 2 days."]),
        ("How long is postage to Orkney?", ["Postage to the islands takes 5 days."]),
        ("And to Orkney?", ["Postage to the islands takes 5 days.", "Tracked postage takes 2 days."]),
        (
            "Do you post to Orkney?",
            ["We post to Orkney and Shetland.", "Mainland", "Tracked postage takes 2 days."],
        ),
        ("When is freight collected on the mainland?", ["Postage to the islands takes 5 days."]),
    ],
)
def test_a_figure_stands_where_nothing_points_to_another_section(mail, reply):
    assert {one.verdict for one in trace(reply, POSTAGE, customer_text=mail)} == {Verdict.SUPPORTED}


@pytest.mark.parametrize(
    ("heading", "fact", "neighbour"),
    [
        (
            "Time limit",
            "You can return items within 30 days.",
            "Sale items\nReturn sale items in 14 days.",
        ),
        ("At home", "Collection takes 2 days.", "Collection abroad\nCollection abroad takes 7 days."),
    ],
)
def test_a_word_that_a_fact_shares_with_the_next_heading_does_not_point_there(heading, fact, neighbour):
    evidence = [f"Returns > {heading}\n{fact}", f"Returns > {neighbour}"]
    [traced] = trace([fact], evidence, customer_text="How long for the collection of items that I return?")
    assert traced.verdict == Verdict.SUPPORTED


def test_a_heading_with_a_comma_is_one_section():
    evidence = [passage.replace("Islands", "Highlands, islands") for passage in POSTAGE]
    [traced] = trace(["Tracked postage takes 2 days."], evidence, customer_text="How long to Orkney?")
    assert "For “Highlands, islands”" in traced.why
