"""What text looks like to a reader: whether it shows at all, and whether two names can be told apart."""

from collections import Counter
from functools import cache, lru_cache
from unicodedata import normalize

import regex
from confusable_homoglyphs.categories import alias as script_of  # type: ignore[import-untyped]
from confusable_homoglyphs.confusables import confusables_data  # type: ignore[import-untyped]

# The empty Braille cell and the null notehead are symbols to Unicode, but draw nothing.
_SPACE = r"\p{White_Space}\u2800\U0001d159"
_INVISIBLE = r"\p{Default_Ignorable_Code_Point}\p{Cc}\ufff9-\ufffc"
_INK = regex.compile(rf"[^{_SPACE}{_INVISIBLE}]")
_SPACES = regex.compile(rf"[{_SPACE}]+")
_OVERRIDE = regex.compile(r"[\u202d\u202e]")

# Where an invisible character changes how its neighbours are drawn (UTS #51, and UTS #39 section 3.1.1).
_SHAPING = (
    r"(?<=\p{Extended_Pictographic}[\p{Emoji_Modifier}\ufe0f]?)\u200d(?=\p{Extended_Pictographic})",
    r"(?<=\U0001f3f4)[\U000e0020-\U000e007e]+\U000e007f",  # The flags of Scotland, Wales and so on.
    r"(?<=[\p{jt=L}\p{jt=D}]\p{jt=T}*)\u200c(?=\p{jt=T}*[\p{jt=R}\p{jt=D}])",  # Persian's half space.
    r"(?<=\p{ccc=Virama})(?:\u200d|\u200c(?=\p{L}))",  # Half letters in the scripts of India.
)
# A dot above an i or a j takes the place of the letter's own.
_IDLE = regex.compile(rf"({'|'.join(_SHAPING)})|[{_INVISIBLE}]|(?<=\p{{Soft_Dotted}})\u0307")
# To Unicode these are Latin, but some are only a font's other way to draw a letter, as U+0261 is of g.
_PHONETIC = regex.compile(
    r"[\p{Block=IPA_Extensions}\p{Block=Phonetic_Extensions}\p{Block=Latin_Extended_E}]"
)


def is_blank(text: str) -> bool:
    return _INK.search(text) is None


def reverses_text(text: str) -> bool:
    """An override shows letters in another order than they are written, and no script needs one."""
    return _OVERRIDE.search(text) is not None


@cache
def _prototypes() -> dict[int, str]:
    """UTS #39's table. The library lists each pair both ways, and wraps right-to-left text in marks."""
    alike = {
        text.strip("\u200e"): [other["c"].strip("\u200e") for other in others]
        for text, others in confusables_data.items()
    }
    return {
        ord(text): max(text, *others, key=lambda one: (len(alike[one]), len(one), one))
        for text, others in alike.items()
        if len(text) == 1
    }


@lru_cache(maxsize=4096)
def _looks(name: str) -> tuple[str, str]:
    """The name without case and idle characters, and its skeleton, in which each shape has one spelling."""
    shown = _SPACES.sub(" ", _IDLE.sub(r"\1", name)).strip()
    plain = normalize("NFKD", shown)
    skeleton = normalize("NFD", plain.translate(_prototypes()))
    return plain.casefold(), skeleton.casefold()


def look_alike(one: str, other: str) -> bool:
    """Readers of a script tell its letters apart, so “Marnie” is not “Mamie”, whatever the skeleton."""
    (plain, skeleton), (other_plain, other_skeleton) = _looks(one), _looks(other)
    if plain == other_plain:
        return True
    if skeleton != other_skeleton:
        return False
    letters, other_letters = Counter(plain), Counter(other_plain)
    differing = (letters - other_letters) + (other_letters - letters)
    scripts = set(map(script_of, differing))
    return len(scripts - {"INHERITED"}) != 1 or "COMMON" in scripts or any(map(_PHONETIC.match, differing))
