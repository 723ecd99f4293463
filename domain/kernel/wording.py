"""Other words for a game's terms, put into the server's finished sentences around whatever users typed.

The rules write every sentence in the default words. What users typed is known from the values that the
sentence was made of, and stays as it is. Where that leaves a doubt, the default word stays too.
"""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache, cached_property
from typing import Annotated, Any, Final, TypeAlias, get_args

from msgspec import Meta, Struct
from msgspec.structs import fields, replace

from domain.kernel.actions import Action, offer
from domain.kernel.feed import Fact
from domain.kernel.messages import Command, Event, Token, type_of
from domain.kernel.refusal import Refused

DEFAULT_WORDS: Final = "default"
Words = Annotated[Token, Meta(description="`default`, or the `id` of one of the game's `wordings`.")]

# For a field whose text the rules wrote. Anything of a user's in it is in “quotes”.
Ours: TypeAlias = Annotated[str, "ours"]

_QUOTED = re.compile("“[^”]*”|`[^`]*`")
_WIDEST_QUOTE = re.compile("“.*”", re.DOTALL)
# Text that is cut short keeps at least this much, and ends in an ellipsis.
_LEAST_KEPT = 20


def _with_article(noun: str) -> str:
    return f"{'an' if noun[0].lower() in 'aeiou' else 'a'} {noun}"


def phrases(terms: Mapping[str, str]) -> dict[str, str]:
    """Each term also after “a” or “an”, with either apostrophe, and with a capital."""
    plain = {**terms, **{_with_article(ours): _with_article(theirs) for ours, theirs in terms.items()}}
    plain |= {ours.replace("'", "’"): theirs.replace("'", "’") for ours, theirs in plain.items()}
    return plain | {ours[0].upper() + ours[1:]: new[0].upper() + new[1:] for ours, new in plain.items()}


class Wording(Struct, frozen=True, dict=True):
    """Words that a table or a campaign can choose for its screens and story."""

    id: str
    title: Annotated[str, Meta(description="For the middle of a sentence.")]
    examples: str
    phrases: Annotated[dict[str, str], Meta(description="Whole words to replace, the longest first.")]
    senses: Annotated[
        dict[str, dict[str, str]],
        Meta(description="By the `type` of a command or event: the `phrases` that differ there."),
    ] = {}

    @cached_property
    def _terms(self) -> re.Pattern[str]:
        every = {*self.phrases, *(phrase for sense in self.senses.values() for phrase in sense)}
        either = "|".join(map(re.escape, sorted(every, key=len, reverse=True)))
        # Not in an id, such as `tag-1` or `cain.set_tag`.
        return re.compile(rf"(?<![\w.-])(?:{either})(?![\w-])")

    def typed_in(self, *sources: object) -> frozenset[str]:
        """Those of users' texts in these values that could be mistaken for ours."""
        return frozenset(filter(self._terms.search, _typed(sources, str)))

    def sentence(self, text: str, typed: Collection[str], type: str = "") -> str:
        if not self._terms.search(text):
            return text
        spans = {found.span() for found in _QUOTED.finditer(text)}
        spans.update(span for written in _maybe_in(text, typed) for span in _places(written, text))
        kept = {place for span in spans for place in range(*span)}
        sense = self.senses.get(type, {})

        def theirs(found: re.Match[str]) -> str:
            if not kept.isdisjoint(range(*found.span())):
                return found[0]
            return sense.get(found[0]) or self.phrases.get(found[0], found[0])

        return self._terms.sub(theirs, text)

    def told(self, event: Event, text: str, *names: object) -> str:
        """It goes by the event and the names alone, so a record's reader can do the same."""
        # What the event quotes is hers only there, but a name may stand anywhere.
        typed = {f"“{one}”" if f"“{one}”" in text else one for one in self.typed_in(event)}
        return self.sentence(text, typed | self.typed_in(names), type_of(event))

    def fact(self, fact: Fact, *names: object) -> Fact:
        return replace(fact, text=self.told(fact.event, fact.text, names))

    def refusal(self, refusal: Refused, *sources: object) -> Refused:
        detail = self.sentence(refusal.detail, self.typed_in(sources))
        return type(refusal)(refusal.code, detail, refusal.field)

    def offer(self, action: Action, typed: Collection[str]) -> Action:
        """Games cache their offers and tables share them, so each remembers how it was last worded."""
        memo = vars(action)
        if self.id not in memo:
            prose = self.typed_in(action.label, action.warning, action.command, action.choices)
            memo[self.id] = "\n".join(prose), None, None
        text, key, worded = memo[self.id]
        if text and key != (quoted := _maybe_in(text, typed)):
            worded = self._reworded(action, quoted)
            memo[self.id] = text, quoted, worded
        return worded or action

    def _reworded(self, action: Action, typed: Collection[str]) -> Action:
        command: Struct = action.command
        examples = {
            name: self.sentence(value, typed, action.type)
            for name, kind in _text_fields(type(command))
            if kind is str and isinstance(value := getattr(command, name), str)
        }
        return replace(
            action,
            label=self.sentence(action.label, typed, action.type),
            command=replace(command, **examples),
            choices=self._schema(action.choices, typed, action.type),
            warning=action.warning and self.sentence(action.warning, typed, action.type),
        )

    def _schema(self, part: Any, typed: Collection[str], type: str, key: str = "") -> Any:
        if isinstance(part, dict):
            return {name: self._schema(value, typed, type, name) for name, value in part.items()}
        if isinstance(part, list):
            return [self._schema(item, typed, type) for item in part]
        is_prose = key in ("title", "description") and isinstance(part, str)
        return self.sentence(part, typed, type) if is_prose else part


def unless_default(words: str | None) -> str | None:
    return None if words == DEFAULT_WORDS else words


def title_of(wordings: Mapping[str, Wording], words: str) -> str:
    """It refuses words that are not on offer."""
    if words != DEFAULT_WORDS and words not in wordings:
        known = ", ".join([DEFAULT_WORDS, *wordings])
        raise Refused("no-such-words", f"There are no words “{words}”. Choose from: {known}.", "words")
    return wordings[words].title if words in wordings else "the default words"


def word_offers(
    wordings: Mapping[str, Wording], chosen: str | None, command: Callable[[str], Command]
) -> Iterator[Action]:
    for words in (DEFAULT_WORDS, *wordings):
        if unless_default(words) != chosen:
            examples = f"Such as {wordings[words].examples}. " if words in wordings else ""
            warning = f"{examples}What the story has already said stays as it is."
            yield offer(f"Use {title_of(wordings, words)}", command(words), warning=warning)


def _maybe_in(text: str, typed: Collection[str]) -> set[str]:
    return {written for written in typed if written[:_LEAST_KEPT] in text}


def _places(written: str, text: str) -> Iterator[tuple[int, int]]:
    """Where a user's text is in a sentence, whole or cut short."""
    if written not in text:
        yield text.find(written[:_LEAST_KEPT]), text.rfind("…")
        return
    end = 0
    while (start := text.find(written, end)) >= 0:
        end = start + len(written)
        if not (written[-1].isalnum() and text[end : end + 1].isalnum()):
            yield start, end


def _kind_of_text(annotation: Any) -> Any:
    """`Ours`, `str` for users' text, or None if it holds only ids from a fixed list, or no text."""
    if annotation in (Ours, str, Any):
        return Ours if annotation == Ours else str
    return next(filter(None, map(_kind_of_text, get_args(annotation))), None)


@cache
def _text_fields(kind: type[Struct]) -> tuple[tuple[str, Any], ...]:
    return tuple((field.name, _kind_of_text(field.type)) for field in fields(kind))


def _typed(value: object, kind: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield from (value,) if kind is str else _WIDEST_QUOTE.findall(value) if kind else ()
    elif isinstance(value, Struct):
        for name, its_kind in _text_fields(type(value)):
            if (part := getattr(value, name)) and not isinstance(part, int):
                yield from _typed(part, its_kind)
    elif isinstance(value, dict | tuple | list):
        for item in value.items() if isinstance(value, dict) else value:
            yield from _typed(item, kind)
