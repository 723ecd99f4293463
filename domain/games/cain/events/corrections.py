"""What a correction takes back besides its number, and corrected wordings."""

from typing import Literal

from msgspec.structs import replace

from domain.games.cain import terms as t
from domain.games.cain.events.base import HuntEvent, retimed, turns_from
from domain.games.cain.events.secrets import SECRET_WORDS
from domain.games.cain.pieces import Finding
from domain.games.cain.state import Secret, State
from domain.kernel.messages import SeatNames

_SPARED = {
    "hurt": "has not been hurt this session after all, and earns no XP for it",
    "dying": "is not dying after all",
    "overflowing": "does not overflow after all",
}


class Spared(HuntEvent, frozen=True, tag="cain.harm_taken_back"):
    """A correction of her sheet cleared this flag on it."""

    seat: int
    flag: Literal["hurt", "dying", "overflowing"]

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} {_SPARED[self.flag]}."

    def apply(self, state: State, now: int) -> State:
        return state.with_sheet(self.seat, **{self.flag: False}).waiting(now, f"sheet:{self.seat}")


class XpTakenBack(HuntEvent, frozen=True, tag="cain.xp_taken_back"):
    """The injury for which the last session paid her 1 XP was corrected away. She now has `xp`."""

    seat: int
    xp: int

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} was not hurt last session after all, and is back at {self.xp} XP."

    def apply(self, state: State, now: int) -> State:
        earned = tuple(reason for reason in state.at(self.seat).earned if reason != t.FOR_HARM)
        return state.with_sheet(self.seat, xp=self.xp, earned=earned)


class InControl(HuntEvent, frozen=True, tag="cain.back_in_control"):
    """Pressure was corrected to less than 6."""

    def narrate(self, names: SeatNames) -> str:
        return "The hunt is not out of control after all, and the anomaly loses the CAT that it gained."

    def apply(self, state: State, now: int) -> State:
        return replace(state, out_of_control=False)


class MoveTakenBack(HuntEvent, frozen=True, tag="cain.tension_move_taken_back"):
    """Tension was corrected while the Admin owed a move for it."""

    def narrate(self, names: SeatNames) -> str:
        return "That tension move is not owed after all."

    def apply(self, state: State, now: int) -> State:
        return replace(state, tension_moves=state.tension_moves - 1)


class Returned(HuntEvent, frozen=True, tag="cain.anomaly_returned"):
    """A correction took back the anomaly's retreat."""

    def narrate(self, names: SeatNames) -> str:
        return "The anomaly has not retreated after all."

    def apply(self, state: State, now: int) -> State:
        return retimed(turns_from(state.with_anomaly(presence="confronted", healing_dice=0), now), now)


class SceneRenamed(HuntEvent, frozen=True, tag="cain.scene_renamed"):
    """The Admin, in `seat`, corrected the scene's title."""

    seat: int
    title: str

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} calls this scene “{self.title}”."

    def apply(self, state: State, now: int) -> State:
        return state.with_scene(title=self.title)


class AnswerCorrected(HuntEvent, frozen=True, tag="cain.answer_corrected"):
    """A discovered trauma has a new answer. Whether it was used or told stands."""

    trauma: int
    question: str
    answer: str

    def narrate(self, names: SeatNames) -> str:
        return f"The Admin corrects the answer to “{self.question}”: “{self.answer}”"

    def apply(self, state: State, now: int) -> State:
        return state.with_trauma(self.trauma, answer=self.answer)


class FindingCorrected(HuntEvent, frozen=True, tag="cain.finding_corrected"):
    """A revealed secret has new words, for the seat `to` or, without one, for everyone."""

    kind: t.SecretKind
    was: str
    text: str
    to: int | None

    def narrate(self, names: SeatNames) -> str:
        to = f" for {names[self.to]}" if self.to else ""
        return f"The Admin corrects {SECRET_WORDS[self.kind]}{to}: {self.text}"

    def apply(self, state: State, now: int) -> State:
        def mended(findings: tuple[Finding, ...]) -> tuple[Finding, ...]:
            return tuple(self._mended(finding) for finding in findings)

        told = {
            s: mended(held) if self.to in (None, s) else held for s, held in state.secrets.findings.items()
        }
        return replace(
            state.with_secrets(findings=told), findings=state.findings if self.to else mended(state.findings)
        )

    def _mended(self, finding: Finding) -> Finding:
        told, was = finding.text, self.was
        if finding.kind != self.kind:
            return finding
        # A tag's name is told before its count, and an answer after its question.
        if self.kind == "tag" and told.startswith(f"“{was}”, at "):
            return Finding("tag", f"“{self.text}{told[1 + len(was) :]}")
        if told.endswith(f"” {was}") if self.kind == "answer" else told == was:
            return Finding(self.kind, told.removesuffix(was) + self.text)
        return finding


class SecretReworded(HuntEvent, frozen=True, tag="cain.secret_reworded"):
    """For the Admin: a secret has new words, and is known to the same people."""

    id: str
    kind: t.SecretKind
    text: str

    def narrate(self, names: SeatNames) -> str:
        return f"Secret {self.id} now reads: {self.text}"

    def apply(self, state: State, now: int) -> State:
        secrets, new = state.secrets, Secret(self.id, self.kind, self.text)
        if secrets.item(self.id) is None:
            return state.with_secrets(items=(*secrets.items, new))
        return state.with_secrets(
            items=tuple(new if item.id == self.id else item for item in secrets.items),
            filed=tuple(new if item.id == self.id else item for item in secrets.filed),
        )
