"""Invented businesses and their mail, all model-written and model-labelled.

A folder holds knowledge/ and mail.jsonl. Each line there is a mail with its `asks`: the `words` of a
question, and phrases of which a right answer `says` at least one. It has none if the knowledge does not
answer it. Where knowledge is a help centre, `sources` names the articles that answer it.
"""

import json
import re
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
BUSINESSES = sorted((HERE / "businesses").iterdir())
UNSEEN = sorted((HERE / "unseen").iterdir())  # Written without sight of the code. Never fit or tune on them.


@dataclass(frozen=True)
class Asked:
    words: str
    says: tuple = ()
    sources: tuple = ()

    def is_answered_by(self, text):
        return any(plain(phrase) in plain(text) for phrase in self.says)


@dataclass(frozen=True)
class Mail:
    kind: str
    subject: str
    body: str
    asks: tuple

    @property
    def answerable(self):
        return bool(self.asks) and all(asked.says for asked in self.asks)

    def is_answered_by(self, text):
        return self.answerable and all(asked.is_answered_by(text) for asked in self.asks)


def mails(folder):
    rows = map(json.loads, (folder / "mail.jsonl").read_text().splitlines())
    return [
        Mail(row["kind"], row["subject"], row["body"], tuple(Asked(**asked) for asked in row["asks"]))
        for row in rows
    ]


def learn(workspace, folder):
    from knowledge.sources import add_file

    for file in sorted((folder / "knowledge").iterdir()):
        add_file(workspace, file.name, file.read_bytes())


def plain(text):
    return " " + " ".join(re.findall(r"\w+", text.lower()))
