"""Text from another program, made to fit."""

import re
from html.parser import HTMLParser
from unicodedata import normalize

from domain.games.cain.words import short
from services.admission.lookalikes import is_blank

_BLOCKS = "address article aside blockquote dd details div dl dt figcaption figure footer h1 h2 h3 h4 h5 h6 "
_BLOCKS += "header hr li ol p pre section summary table tr ul"
_INLINE = "a abbr b big body br caption center cite code col colgroup del em font head html i iframe img ins "
_INLINE += "kbd link mark meta q s script small span strike strong style sub sup tbody td tfoot th thead u"
_BLOCK_TAGS = frozenset(_BLOCKS.split())
_TAGS = "|".join(f"{_BLOCKS} {_INLINE}".split())
# Only whole tags of HTML's own are markup. So `{<CAT> range 0}` and `1 < 2` stay as they are written.
_NO_MARKUP = re.compile(rf"<(?!/?(?:{_TAGS})(?:\s[^<>]*)?/?>|!--[^<>]*-->)", re.IGNORECASE)
# A picture pasted into a description is many times the size of its words.
_ATTRIBUTES = re.compile(r"<(\w+)\s[^<>]*>")
# Foundry's link to a document, such as `@UUID[Item.abc]{Boat Hook}`.
_LINK = re.compile(r"@(?:UUID|Compendium|Item|Actor|JournalEntry)\[[^\[\]]*\]\{([^{}]*)\}")
_UNWANTED = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202d\u202e\ud800-\udfff]")


class _Words(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts = ["\n"]
        self._hidden = False

    def _new_line(self, tag: str) -> None:
        if tag in _BLOCK_TAGS and self.parts[-1] != "- " and not self.parts[-1].endswith("\n"):
            self.parts.append("\n")

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._hidden = tag in ("script", "style")
        self._new_line(tag)
        if tag in ("td", "th") and not self.parts[-1].endswith("\n"):
            self.parts.append(" | ")
        elif mark := {"br": "\n", "li": "- "}.get(tag):
            self.parts.append(mark)

    def handle_endtag(self, tag: str) -> None:
        self._hidden = False
        self._new_line(tag)

    def handle_data(self, data: str) -> None:
        if not self._hidden and (data.strip() or not self.parts[-1].endswith("\n")):
            self.parts.append(data)


def plain(html: str | None) -> str:
    """The words of a description, which may or may not be HTML. Its line breaks stay."""
    words = _Words()
    words.feed(_ATTRIBUTES.sub(r"<\1>", _NO_MARKUP.sub("&lt;", html or "")))
    words.close()
    lines = _LINK.sub(r"\1", _UNWANTED.sub("", "".join(words.parts))).splitlines()
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(" ".join(line.split()) for line in lines)).strip()
    return "" if is_blank(text) else text


def one_line(text: str | None) -> str:
    line = " ".join(_UNWANTED.sub("", text or "").split())
    return "" if is_blank(line) else line


class Warnings(list[str]):
    """What a file lacks, and what had to change for it to fit."""

    def cut(self, text: str, most: int, what: str) -> str:
        if len(text) > most:
            self.append(f"{what} has {len(text):,} characters, and was cut to {most:,}.")
        # Cut first, since normalising a long run of accents is slow.
        return short(normalize("NFC", short(text, most)), most)

    def first(self, things: list[str], most: int, what: str) -> tuple[str, ...]:
        if len(things) > most:
            left = ", ".join(f"“{short(thing)}”" for thing in things[most:][:20])
            self.append(f"Vespers holds {most} {what}, so these were left out: {left}.")
        return tuple(things[:most])

    def within(self, number: int, least: int, most: int, what: str) -> int:
        if (fitted := max(least, min(number, most))) != number:
            self.append(
                f"{what} is {number} in the file. It runs from {least} to {most} here, so it is {fitted}."
            )
        return fitted

    def lacks(self, count: int, noun: str, owner: str) -> None:
        if count:
            self.append(
                f"The file names {noun} of {owner} only by id ({count} in all). "
                "They were left out: the world's items must be in the library first."
            )
