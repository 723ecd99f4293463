"""The Admin's secrets, and their reveals."""

from collections.abc import Sequence

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from domain.games.cain import terms as t
from domain.games.cain.events.base import HuntEvent
from domain.games.cain.pieces import Finding
from domain.games.cain.state import Secret, Secrets, State
from domain.games.cain.words import listed, named, quoted
from domain.kernel.dice import Roll, faces_of
from domain.kernel.messages import SeatNames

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


def _rewritten(state: State, items: list[Secret]) -> State:
    """Who was told a secret goes with its words, wherever they now stand in their list."""
    secrets = state.secrets

    def words(item: Secret) -> tuple[str, str]:
        return item.kind if item.kind in ("power", "point") else item.id, item.text

    told = {words(item): secrets.shared[item.id] for item in secrets.items if item.id in secrets.shared}
    former = {item.id for item in secrets.items}
    shared = {key: seats for key, seats in secrets.shared.items() if key not in former}
    shared |= {item.id: told[words(item)] for item in items if words(item) in told}
    return state.with_secrets(items=tuple(items), shared=shared)


def _keeping(state: State, item: Secret) -> State:
    """Older notes are filed among the Admin's papers. Older rolls live on in her feed."""
    secrets = state.secrets
    items = [*secrets.items, item]
    older = [other for other in items if other.kind == item.kind][: -t.SHOWN_NOTES]
    filed = (*secrets.filed, *(one for one in older if one.kind == "note"))[t.SHOWN_NOTES - t.KEPT_PAPERS :]
    gone = {one.id for one in (*older, *secrets.filed[:1])} - {one.id for one in filed}
    return state.with_secrets(
        items=tuple(other for other in items if other not in older),
        filed=filed,
        shared={key: seats for key, seats in secrets.shared.items() if key not in gone},
        last_id=secrets.last_id + 1,
    )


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
        return _rewritten(state, written + kept).with_secrets(cat=self.cat)


class Noted(HuntEvent, frozen=True, tag="cain.noted"):
    """For the Admin: her note."""

    id: str
    text: str

    def narrate(self, names: SeatNames) -> str:
        return f"Note: {self.text}"

    def apply(self, state: State, now: int) -> State:
        return _keeping(state, Secret(self.id, "note", self.text))


class OwnNote(HuntEvent, frozen=True, tag="cain.own_note"):
    """For one executioner's player alone: her note. No record holds it."""

    seat: int
    text: str

    def narrate(self, names: SeatNames) -> str:
        return f"Note: {self.text}"

    def apply(self, state: State, now: int) -> State:
        notes = state.secrets.notes
        return state.with_secrets(
            notes={**notes, self.seat: (*notes.get(self.seat, ()), self.text)[-t.KEPT_PAPERS :]}
        )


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
    # It takes the place of what they were told of its kind before: there is only one palace.
    replaces: bool | UnsetType = UNSET

    def narrate(self, names: SeatNames) -> str:
        to = f" to {named(self.to, names)} alone" if self.to else ""
        return f"The Admin reveals {SECRET_WORDS[self.kind]}{to}: {self.text}"

    def apply(self, state: State, now: int) -> State:
        found = Finding(self.kind, self.text)

        def without(findings: tuple[Finding, ...]) -> tuple[Finding, ...]:
            return tuple(
                one for one in findings if one != found and not (self.replaces and one.kind == self.kind)
            )

        def added(findings: tuple[Finding, ...]) -> tuple[Finding, ...]:
            return (*without(findings), found)[-t.KEPT_PAPERS :]

        secrets = state.secrets
        if not self.to:
            if self.replaces:
                state = state.with_secrets(
                    findings={s: without(held) for s, held in secrets.findings.items()}
                )
            return replace(state, findings=added(state.findings))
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
        return replace(state, secrets=Secrets(notes=state.secrets.notes))


class Opened(HuntEvent, frozen=True, tag="cain.secrets_opened"):
    """After the hunt, the Admin showed what she still held. From now on every view has it."""

    cat: int
    secrets: tuple[Written, ...]

    def narrate(self, names: SeatNames) -> str:
        return f"The anomaly was CAT {self.cat}.{''.join(quoted(s.text) for s in self.secrets)}"

    def apply(self, state: State, now: int) -> State:
        return replace(state, opened=True)
