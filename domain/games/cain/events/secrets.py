"""The Admin's secrets, and their reveals."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from domain.games.cain import terms as t
from domain.games.cain.events.base import HuntEvent
from domain.games.cain.pieces import Finding
from domain.games.cain.state import Secret, Secrets, State
from domain.games.cain.words import listed, named, quoted, short
from domain.kernel.dice import Roll, faces_of
from domain.kernel.messages import MAX_LINE, SeatNames

SECRET_WORDS = {
    "cat": "the anomaly's CAT",
    "answer": "a trauma's answer",
    "palace": "the palace",
    "power": "a power",
    "point": "a point of interest",
    "note": "a note",
    "roll": "a secret roll",
    "tag": "a hidden tag",
}


class Written(Struct, frozen=True):
    """One secret in the Admin's hand."""

    id: str
    kind: t.SecretKind
    text: str


def _holding(state: State, items: list[Secret]) -> State:
    """Who was told a secret is forgotten when it is rewritten or dropped."""
    unchanged = {item.id for item in items if item in state.secrets.items} | {"cat"}
    shared = {key: seats for key, seats in state.secrets.shared.items() if key in unchanged}
    return state.with_secrets(items=tuple(items), shared=shared)


def _keeping(state: State, item: Secret) -> State:
    """Older notes and rolls live on in the Admin's feed."""
    items = [*state.secrets.items, item]
    dropped = [other for other in items if other.kind == item.kind][: -t.KEPT_NOTES]
    state = _holding(state, [other for other in items if other not in dropped])
    return state.with_secrets(last_id=state.secrets.last_id + 1)


class Prepared(HuntEvent, frozen=True, tag="cain.prepared"):
    """For the Admin: the secrets of the kinds in `replaces` are now `secrets`."""

    cat: int
    replaces: tuple[t.SecretKind, ...]
    secrets: tuple[Written, ...]

    def narrate(self, names: SeatNames) -> str:
        return f"The anomaly is prepared, at CAT {self.cat}.{''.join(quoted(s.text) for s in self.secrets)}"

    def apply(self, state: State, now: int) -> State:
        kept = [item for item in state.secrets.items if item.kind not in self.replaces]
        written = [Secret(item.id, item.kind, item.text) for item in self.secrets]
        return _holding(state, written + kept).with_secrets(cat=self.cat)


class Noted(HuntEvent, frozen=True, tag="cain.noted"):
    """For the Admin: her note."""

    id: str
    text: str

    def narrate(self, names: SeatNames) -> str:
        return f"Note: {self.text}"

    def apply(self, state: State, now: int) -> State:
        return _keeping(state, Secret(self.id, "note", self.text))


class ChanceRolled(HuntEvent, frozen=True, tag="cain.fate_rolled"):
    """A fate roll, or d3s. A secret one has an `id` to reveal it by, and reaches only the Admin."""

    seat: int
    question: str | None
    sides: int
    dice: tuple[int, ...]
    result: str
    id: str | None

    @property
    def summary(self) -> str:
        asked = f"“{self.question}” " if self.question else ""
        return f"{asked}{'Fate' if self.sides == 6 else 'On d3s'}: {listed(self.dice)}, {self.result}."

    def shows_truly(self, rolls: Sequence[Roll]) -> bool:
        label = "fate" if self.sides == 6 else "d3"
        return faces_of(rolls, label) == self.dice and self.result == t.chance_words(self.sides, self.dice)

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} rolls{' in secret' if self.id else ''}. {self.summary}"

    def apply(self, state: State, now: int) -> State:
        return _keeping(state, Secret(self.id, "roll", self.summary)) if self.id else state


class Revealed(HuntEvent, frozen=True, tag="cain.revealed"):
    """A secret reached the seats in `to` or, with none, everyone. `base` comes with the anomaly's CAT."""

    kind: t.SecretKind
    text: str
    to: tuple[int, ...]
    base: int | None = None

    def narrate(self, names: SeatNames) -> str:
        to = f" to {named(self.to, names)} alone" if self.to else ""
        return f"The Admin reveals {SECRET_WORDS[self.kind]}{to}: {self.text}"

    def apply(self, state: State, now: int) -> State:
        found = Finding(self.kind, short(self.text, MAX_LINE))

        def added(findings: tuple[Finding, ...]) -> tuple[Finding, ...]:
            return (*(other for other in findings if other != found), found)[-t.KEPT_FINDINGS :]

        if not self.to:
            return replace(state, findings=added(state.findings))
        secrets = state.secrets
        findings = secrets.findings | {seat: added(secrets.findings.get(seat, ())) for seat in self.to}
        told = {} if self.base is None else dict.fromkeys(self.to, self.base)
        return state.with_secrets(findings=findings, cat_told=secrets.cat_told | told)


class Shared(HuntEvent, frozen=True, tag="cain.secret_shared"):
    """For the Admin: which secret she revealed. The reveal has no id, since ids count her secrets."""

    id: str
    to: tuple[int, ...]

    def narrate(self, names: SeatNames) -> str:
        return f"Secret {self.id} is now known to {named(self.to, names) if self.to else 'everyone'}."

    def apply(self, state: State, now: int) -> State:
        shared = state.secrets.shared
        seats = tuple(sorted({*shared.get(self.id, ()), *(self.to or (0,))}))
        return state.with_secrets(shared={**shared, self.id: seats})


class Shredded(HuntEvent, frozen=True, tag="cain.secrets_dropped"):
    """For the Admin: she left the lobby, and whoever follows her starts afresh."""

    def narrate(self, names: SeatNames) -> str:
        return "Whatever you prepared leaves the table with you."

    def apply(self, state: State, now: int) -> State:
        return replace(state, secrets=Secrets())


class Opened(HuntEvent, frozen=True, tag="cain.secrets_opened"):
    """After the hunt, the Admin showed what she still held. From now on every view has it."""

    cat: int
    secrets: tuple[Written, ...]

    def narrate(self, names: SeatNames) -> str:
        return f"The anomaly was CAT {self.cat}.{''.join(quoted(s.text) for s in self.secrets)}"

    def apply(self, state: State, now: int) -> State:
        return replace(state, opened=True)
