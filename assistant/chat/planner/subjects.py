"""Who or what a question is about: a name in it, a topic, the pin, the screen, or the previous answer."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from assistant.chat.markdown import link, plain
from assistant.chat.planner.spelling import alike, is_english
from assistant.chat.planner.turn import Stop, Turn
from assistant.chat.planner.vocabulary import FILLER
from assistant.chat.planner.wording import Word, Wording, phrase
from assistant.chat.tools.calls import Call
from connect_site.language.terms import terms

MOST_WORDS = 6
LONGEST_MISTAKEN_NAME = 7
DROPPED = "Filtered mail"
Row = dict[str, Any]
_BEFORE_A_NAME = phrase("for|with|to|on|about|that|call|ring|phone|email|chase|send|remember|address|got")
_TITLES = ("mr", "mrs", "ms", "miss", "dr")


@dataclass(frozen=True)
class Subject:
    """A turn stores it for the next, so its fields need a migration to change."""

    kind: str  # As a Record's.
    url: str
    name: str
    reason: str = ""  # Why a filter dropped it.

    @property
    def linked(self) -> str:
        return link(self.name, self.url)


@dataclass
class Named:
    contact: Subject | None = None
    rest: list[Word] = field(default_factory=list)  # The words that are no part of the name.


def in_view(turn: Turn, *, previous_first: bool = False) -> Subject | None:
    if turn.spoken_of:
        return Subject(**turn.spoken_of)
    shown = [Subject(one.kind, one.url, one.label) for one in (turn.setting.pin, turn.setting.screen) if one]
    previous = [Subject(**turn.carried["subject"])] if turn.carried.get("subject") else []
    return next(iter(previous + shown if previous_first else shown + previous), None)


def contact_of(turn: Turn, subject: Subject) -> Subject:
    if subject.kind == "Contact":
        return subject
    return _as_subject(turn.ask("customer_360", contact=subject.url)["contact"])


def notice_names(turn: Turn, question: str) -> None:
    """Keeps a name from being read as something else: "Will" as a verb, or "Thea" as a slip for "then"."""
    doubtful = [
        word.typed
        for word in turn.read(question).words
        if (word.text != word.typed and len(word.typed) <= LONGEST_MISTAKEN_NAME)
        or (
            FILLER.fullmatch(word.text)
            and len(word.typed) > 2
            and word.text != "connect"
            and stands_out(word, question)
        )
    ]
    rows = _contacts(turn, doubtful[:MOST_WORDS])
    turn.customers |= {name for row in rows for name in row["name"].lower().split() if name in doubtful}


def find_contact(turn: Turn, words: list[Word], question: str) -> Named:
    """Raises `Stop` with the candidates if several fit. `question` is asked again once one is chosen."""
    words = [word for word in words if word.typed not in _TITLES]
    if not words or len(words) > MOST_WORDS:
        return Named(rest=words)
    found = _contacts(turn, [" ".join(word.typed for word in words), *(word.typed for word in words)])
    fits = _best(found, words, question, exactly=True)
    if not fits and (odd := [word.typed for word in words if _may_be_a_slip(word, question)]):
        found = _contacts(turn, [word[:length] for word in odd[:2] for length in (3, 2, 1)])
        fits = _best(found, words, question, exactly=False)
    if not fits:
        return Named(rest=words)
    if last := in_view(turn, previous_first=True):  # Two contacts may have one name.
        fits = [fit for fit in fits if fit[0]["url"] == last.url] or fits
    known = [one.name for one in (in_view(turn), in_view(turn, previous_first=True)) if one]
    fits = [fit for fit in fits if any(name.partition(":")[0] == fit[0]["name"] for name in known)] or fits
    if len(fits) > 1 and (rest := [word for word in words if word not in fits[0][1]]):
        writers = {mail.name.partition(":")[0] for mail in find_mail(turn, rest)}
        fits = [fit for fit in fits if fit[0]["name"] in writers] or fits
    if len(fits) > 1:
        said = plain(" ".join(word.typed.title() for word in fits[0][1]))
        people = [
            f"- {link(row['name'] or row['address'], row['url'])}, {plain(row['address'])}" for row, _ in fits
        ]
        choices = [vars(_as_subject(row)) for row, _ in fits]
        text = f"More than one contact fits “{said}”. Which do you mean?\n\n" + "\n".join(people)
        name = fits[0][1]
        raise Stop(text, pending=[question[: name[0].start], question[name[-1].end :]], rows=choices)
    row, name = fits[0]
    return Named(_as_subject(row), [word for word in words if word not in name])


def mentioned(turn: Turn, wording: Wording, words: list[Word]) -> Subject | None:
    """The contact that free text names, looking only where a name could stand."""
    likely = [
        word
        for before, word in zip([None, *words], words, strict=False)
        if not FILLER.fullmatch(word.text)
        and (
            not before
            or _BEFORE_A_NAME.fullmatch(before.text)
            or word.possessive
            or wording.question[word.start].isupper()
        )
    ]
    following = [after for word, after in pairwise(words) if word in likely[:1]]
    names = sorted({word.start: word for word in (*likely, *following)}.values(), key=lambda word: word.start)
    return find_contact(turn, names[:MOST_WORDS], wording.question).contact


def find_mail(turn: Turn, words: list[Word], contact: Subject | None = None) -> list[Subject]:
    """The threads and dropped mails that have all the words. Those with them in the subject come alone."""
    text = " ".join(word.typed for word in words)
    if contact:
        where = {"contact": contact.url, "words": text}
        found = {"threads": turn.ask("data_query", records="threads", where=where)["rows"]}
    else:
        found = turn.ask("find_anything", words=text[:200], kinds=["threads", "filtered"])
    rows = [*found.get("threads", ()), *found.get("filtered", ())]
    wanted = set(terms(text))
    same = [row for row in rows if wanted == set(terms(row["subject"]))]
    titled = [row for row in rows if wanted <= set(terms(f"{row['subject']} {row['from']}"))]
    exact = [row for row in same if row["subject"].lower() == text]
    return [as_mail(turn, row) for row in exact or same or titled or rows]


def as_mail(turn: Turn, row: Row) -> Subject:
    record = turn.records[row["url"]]
    return Subject(record.kind, record.url, record.label, row["reason"] if record.kind == DROPPED else "")


def _contacts(turn: Turn, searches: list[str]) -> list[Row]:
    # "ruths" is typed for "Ruth's", and a beginning finds both.
    searches = [text[:-1] if text.endswith("s") and len(text) > 3 else text for text in searches]
    calls = [
        Call("find_anything", {"words": text[:200], "kinds": ["contacts"]})
        for text in dict.fromkeys(searches)
    ]
    return list({row["url"]: row for data in turn.run(*calls) for row in data.get("contacts", ())}.values())


def _best(
    rows: list[Row], words: list[Word], question: str, *, exactly: bool
) -> list[tuple[Row, list[Word]]]:
    fits = []
    for row in rows:
        local, _, domain = row["address"].partition("@")
        parts = {*re.findall(r"[^\W_]+(?:'\w+)?", row["name"].lower()), local, f"{local}@", row["address"]}
        firm = domain.split(".")[0]
        parts |= (
            {firm, domain}
            if not is_english(firm) or re.search(rf"(from|at) (the )?{re.escape(firm)}", question, re.I)
            else set()
        )
        sure = [word for word in words if {word.typed, word.typed.removesuffix("s")} & parts]
        sure = words if len(words) > 1 and "".join(word.typed for word in words) == firm else sure
        near = [word for word in words if word in sure or any(alike(word.typed, part) for part in parts)]
        if near and (sure or not exactly):
            fits.append((row, near))
    most = max((len(name) for _, name in fits), default=0)
    return [fit for fit in fits if len(fit[1]) == most]


def _may_be_a_slip(word: Word, question: str) -> bool:
    return (
        word.typed.isalpha()
        and len(word.typed) > 2
        and (stands_out(word, question) or not is_english(word.typed))
    )


def stands_out(word: Word, question: str) -> bool:
    in_mid_sentence = question[: word.start].rstrip()[-1:].isalnum()
    return word.possessive or (in_mid_sentence and question[word.start : word.start + 2].istitle())


def _as_subject(row: Row) -> Subject:
    return Subject("Contact", row["url"], row["name"] or row["address"])
