import re

_END = re.compile(r"[.!?]+[\"'’”)\]]*(?=\s+\S)")
_ABBREVIATION = re.compile(r"(?:\b(?:mr|mrs|ms|dr|prof|st|approx|vs|incl|e\.g|i\.e)|^\s*\d{1,2})\.$", re.I)


def split_sentences(text: str) -> list[str]:
    """The sentences of a text, in order. A line break always ends one, and nothing but spaces is lost."""
    sentences = []
    for line in text.splitlines():
        start = 0
        for end in _END.finditer(line):
            if not _ABBREVIATION.search(line[max(start, end.end() - 12) : end.end()]):
                sentences.append(line[start : end.end()])
                start = end.end()
        sentences.append(line[start:])
    return [sentence.strip() for sentence in sentences if sentence.strip()]
