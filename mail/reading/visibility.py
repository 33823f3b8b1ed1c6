"""Enough CSS to tell whether a person could see an element's text."""

import colorsys
import re
from collections.abc import Mapping
from dataclasses import dataclass

Colour = tuple[float, float, float]

_STYLE_BLOCK = re.compile(r"<style\b[^<>]{0,200}>((?:[^<]|<(?!/style))*+)", re.I)
_COMMENT = re.compile(r"/\*(?:[^*]|\*(?!/))*+(?:\*/)?|<!--|-->")
_SIMPLE_SELECTOR = re.compile(r"[\w-]*+(?:[.#][\w-]++)?")
_LENGTH = re.compile(r"(-?(?:\d{1,9}(?:\.\d{0,9})?|\.\d{1,9}))\s?([a-z%]{0,4})")
_PIXELS = {"pt": 4 / 3, "em": 16.0, "rem": 16.0, "%": 0.16, "in": 96.0, "cm": 38.0, "mm": 3.8}
_NAMED = {"white": "#fff", "snow": "#fffafa", "ivory": "#fffff0", "whitesmoke": "#f5f5f5", "black": "#000"}
_NAMED |= {"ghostwhite": "#f8f8ff", "red": "#f00", "blue": "#00f", "yellow": "#ff0", "green": "#008000"}
_NO_BACKGROUND = {"", "none", "transparent", "inherit", "initial", "unset"}
_OFFSETS = ("left", "top", "right", "text-indent", "margin-left", "margin-top")
_WATCHED = {"display", "visibility", "opacity", "overflow", "color", "background", "background-color"}
_WATCHED |= {"background-image", "font", "font-size", "height", "max-height", "width", "max-width"}
_WATCHED |= {"transform", "clip", *_OFFSETS}
_SMALLEST_READABLE_PIXELS = 3
_LEAST_CONTRAST = 16  # Of 255, in the channel that differs most.
_OFF_SCREEN_PIXELS = -500


@dataclass(frozen=True)
class Look:
    """What an element inherits. A child may undo all but `removed`, as layouts with font-size 0 do."""

    removed: bool = False
    invisible: bool = False
    font_pixels: float = 16
    colour: Colour | None = (0, 0, 0)  # None is a colour that we cannot tell, and so counts as visible.
    background: Colour | None = (255, 255, 255)

    @property
    def visible(self) -> bool:
        if self.removed or self.invisible or self.font_pixels < _SMALLEST_READABLE_PIXELS:
            return False
        if self.colour is None or self.background is None:
            return True
        return max(abs(a - b) for a, b in zip(self.colour, self.background, strict=True)) >= _LEAST_CONTRAST

    def inside(self, style: Mapping[str, str]) -> "Look":
        if not style:
            return self
        background, colour, invisible = self.background, self.colour, self.invisible
        painted = style.get("background-color") or style.get("background", "")
        if "(" in style.get("background-image", ""):
            background = None
        elif painted not in _NO_BACKGROUND and not _is_clear(painted):
            background = _colour(painted)
        if style.get("color", "inherit") != "inherit":
            colour = _colour(style["color"])
        if "visibility" in style:
            invisible = style["visibility"] in {"hidden", "collapse"}
        invisible = invisible or _is_clear(style.get("color", ""))
        size = _pixels(style.get("font-size") or style.get("font", ""), self.font_pixels)
        font_pixels = self.font_pixels if size is None else size
        return Look(self.removed or _removes(style), invisible, font_pixels, colour, background)


class Stylesheet:
    """A page's rules for a tag, class or id. Those that only some screens get are left out."""

    def __init__(self, html: str) -> None:
        self.rules: dict[str, dict[str, str]] = {}
        css = _COMMENT.sub("", " ".join(_STYLE_BLOCK.findall(html))).lower()
        preludes: list[str] = []
        for text, brace in re.findall(r"([^{}]*+)([{}]|\Z)", css):
            if brace == "{":
                preludes.append(text.rpartition(";")[2].strip())
            elif preludes:
                selectors = preludes.pop()
                if not preludes or preludes[-1] in {"@media screen", "@media all"}:
                    self._add(selectors, _declarations(text))

    def declarations(self, tag: str, attributes: Mapping[str, str]) -> dict[str, str]:
        style = _presentation(tag, attributes)
        names = [f".{name}" for name in attributes.get("class", "").lower().split()]
        for name in ("", *names, "#" + attributes.get("id", "").lower()):
            style |= self.rules.get(name, {}) | self.rules.get(tag + name, {})
        return style | _declarations(_COMMENT.sub("", attributes.get("style", "")).lower())

    def _add(self, selectors: str, style: dict[str, str]) -> None:
        for selector in selectors.split(","):
            *ancestors, subject = selector.replace(">", " ").split() or [""]
            # Under an ancestor, only a class or id counts: "div p" must not hide every paragraph.
            named = "." in subject or "#" in subject
            if subject and _SIMPLE_SELECTOR.fullmatch(subject) and (named or not ancestors):
                self.rules.setdefault(subject, {}).update(style)


def _presentation(tag: str, attributes: Mapping[str, str]) -> dict[str, str]:
    style = {"color": "#00e"} if tag == "a" and "href" in attributes else {}
    if "hidden" in attributes:
        style["display"] = "none"
    if attributes.get("bgcolor"):
        style["background"] = attributes["bgcolor"].lower()
    if attributes.get("background"):
        style["background-image"] = "url()"
    if colour := attributes.get({"font": "color", "body": "text"}.get(tag, "")):
        style["color"] = colour.lower()
    return style


def _declarations(text: str) -> dict[str, str]:
    pairs = (declaration.partition(":") for declaration in text.split(";"))
    found = {name.strip(): value.partition("!")[0].strip()[:200] for name, _, value in pairs}
    return {name: value for name, value in found.items() if name in _WATCHED}


def _removes(style: Mapping[str, str]) -> bool:
    def at_most(bound: float, *names: str) -> bool:
        lengths = (_pixels(style.get(name, "")) for name in names)
        return any(length is not None and length <= bound for length in lengths)

    return (
        style.get("display") == "none"
        or at_most(0.05, "opacity")
        or at_most(_OFF_SCREEN_PIXELS, *_OFFSETS)
        or (style.get("overflow") == "hidden" and at_most(1, "height", "max-height", "width", "max-width"))
        or "scale(0)" in style.get("transform", "")
        or bool(re.fullmatch(r"rect\((?:[01](?:px)?[, ]{0,2}){4}\)", style.get("clip", "")))
    )


def _pixels(value: str, inherited: float = 16) -> float | None:
    if not (length := _LENGTH.match(value)):
        return None
    scale = inherited / 16 if length[2] in {"em", "%"} else 1
    return float(length[1]) * _PIXELS.get(length[2], 1) * scale


def _is_clear(value: str) -> bool:
    numbers = _numbers(value)
    return value == "transparent" or (len(numbers) == 4 and numbers[3] <= 0.05)


def _colour(value: str) -> Colour | None:
    value = _NAMED.get(value, value)
    if digits := re.fullmatch(r"#?([0-9a-f]{6}|[0-9a-f]{3})", value):
        red, green, blue = bytes.fromhex(
            digits[1] if len(digits[1]) == 6 else re.sub("(.)", r"\1\1", digits[1])
        )
        return red, green, blue
    if len(numbers := _numbers(value)) < 3:
        return None
    if value.startswith("hsl"):
        numbers = [255 * n for n in colorsys.hls_to_rgb(numbers[0] / 360, numbers[2] / 100, numbers[1] / 100)]
    elif "%" in value:
        numbers = [2.55 * n for n in numbers]
    return numbers[0], numbers[1], numbers[2]


def _numbers(value: str) -> list[float]:
    return [float(number) for number, _ in _LENGTH.findall(value)] if value.startswith(("rgb", "hsl")) else []
