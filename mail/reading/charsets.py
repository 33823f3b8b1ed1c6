"""Bytes to text, when the charset is missing, unknown or wrong."""

import binascii
import codecs
import re

import charset_normalizer

# Mail programs name the narrow charset and write its wider successor, as the WHATWG Encoding standard notes.
_WIDER = {
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "euc_kr": "cp949",
    "shift_jis": "cp932",
    "big5": "cp950",
    "tis-620": "cp874",
    "iso2022_jp": "iso2022_jp_ext",
}
_ALIASES = {"windows-874": "cp874", "windows-31j": "cp932", "iso-8859-8-i": "iso8859-8"}
_NOT_CHARSETS = {"ascii", "idna", "punycode", "unicode-escape", "raw-unicode-escape", "undefined", "charmap"}
_LIKELY = ["cp1251", "koi8_r", "cp932", "euc_jp", "gb18030", "cp950", "cp949", "cp1253", "cp1255", "cp1256"]
_SAMPLE_BYTES = 20_000
_JAPANESE_SHIFT = re.compile(rb"\x1b\$[B@]")
_KANA = re.compile("[\u3041-\u30ff]")
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff\u200b\U000e0000-\U000e007f]")


def decode(data: bytes, charset: str = "") -> str:
    """Text with plain line ends, and nothing that Postgres refuses or a reader cannot see."""
    text = _decode(data, _codec(charset))
    return _UNPRINTABLE.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))


def decode_base64(data: bytes) -> bytes:
    """As much as can be decoded, whatever the padding."""
    pieces = re.sub(rb"[^A-Za-z0-9+/=]", b"", data).split(b"=")
    whole = (piece[:-1] if len(piece) % 4 == 1 else piece for piece in pieces if piece)
    return b"".join(binascii.a2b_base64(piece + b"==") for piece in whole)


def _codec(charset: str) -> str:
    label = charset.strip("\"' ").lower()[:40]
    try:
        name = codecs.lookup(_ALIASES.get(label, label.removeprefix("x-"))).name
        b"a".decode(name, "ignore")  # Refuses codecs such as zlib, which are not text.
    except (LookupError, ValueError):
        return ""
    return "" if name in _NOT_CHARSETS else _WIDER.get(name, name)


def _decode(data: bytes, declared: str) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    if declared.startswith(("utf-16", "utf-32")) and b"\0" in data:
        return data.decode(declared, "replace")
    if data.isascii():
        if declared.startswith(("iso2022", "utf-7", "hz")):
            return data.decode(declared, "replace")
        return data.decode("iso2022_jp_ext" if _JAPANESE_SHIFT.search(data) else "ascii", "replace")
    # Other charsets are almost never valid UTF-8 by chance, so it outranks the label.
    if _mostly_sound(data.replace("\ufffd".encode(), b"").decode("utf-8", "replace")):
        return data.decode("utf-8", "replace")
    if declared and not declared.startswith("utf"):
        as_declared = data.decode(declared, "replace")
        if _mostly_sound(as_declared):
            return as_declared
    return data.decode(_guess(data[:_SAMPLE_BYTES]), "replace")


def _mostly_sound(text: str) -> bool:
    return text.count("\ufffd") * 10 <= len(text) - len(text.encode("ascii", "ignore"))


def _guess(sample: bytes) -> str:
    # Detectors are unsure of short text. Kana gives Japanese away, and accents stand alone among ASCII.
    for japanese in ("cp932", "euc_jp"):
        text = sample.decode(japanese, "replace")
        if _mostly_sound(text) and len(_KANA.findall(text)) > max(2, len(re.sub(r"[\0-~]", "", text)) / 4):
            return japanese
    runs = re.findall(rb"[\x80-\xff]+", sample)
    if sum(map(len, runs)) <= 1.5 * len(runs) and sum(map(len, runs)) < 0.3 * len(sample):
        return "cp1252"
    best = charset_normalizer.from_bytes(sample, cp_isolation=_LIKELY).best()
    return best.encoding if best else "cp1252"
