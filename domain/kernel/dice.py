"""Committed dice: every face follows from a key, a counter's name and an index in that counter."""

import hashlib
import hmac
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import count as forever
from typing import Annotated, TypeAlias, TypeVar

from msgspec import Meta, Struct

T = TypeVar("T")

FaceSource: TypeAlias = Callable[[bytes, str, int, int], int]

SECRET_PREFIX = "secret/"


class Roll(Struct, frozen=True):
    """Dice rolled together."""

    label: str
    sides: int
    dice: tuple[int, ...]
    counter: Annotated[str, Meta(description="The sequence that the dice were drawn from.")]
    index: Annotated[int, Meta(description="The first die's place in that sequence, from 0.")]


def faces_of(rolls: Iterable[Roll], label: str) -> tuple[int, ...]:
    return tuple([die for roll in rolls if roll.label == label for die in roll.dice])


def face(key: bytes, counter: str, index: int, sides: int) -> int:
    fair_limit = 2**32 - 2**32 % sides
    for attempt in forever():
        digest = hmac.digest(key, f"{counter}:{index}:{attempt}".encode(), "sha256")
        number = int.from_bytes(digest[:4])
        if number < fair_limit:
            break
    return number % sides + 1


def commitment(seed: bytes) -> str:
    return hashlib.sha256(seed).hexdigest()


def mix_in(mix: bytes, entropy: str) -> bytes:
    return hashlib.sha256(mix + entropy.encode()).digest()


def share_commitment(table_id: str, share: str) -> str:
    return hashlib.sha256(f"vespers-share/1:{table_id}:{share}".encode()).hexdigest()


def with_shares(mix: bytes, shares: Mapping[int, str]) -> bytes:
    """In order of seat, so that whoever orders their arrival has nothing to choose between."""
    added = b"".join(bytes([seat]) + bytes.fromhex(shares[seat]) for seat in sorted(shares))
    return hashlib.sha256(mix + added).digest() if added else mix


def dice_key(seed: bytes, mix: bytes) -> bytes:
    return hmac.digest(seed, b"dice:" + mix, "sha256")


def seal(seed: bytes, seat: int, phase: str, move: str) -> str:
    return hmac.digest(seed, f"seal:{seat}:{phase}:{move}".encode(), "sha256").hex()


def advanced(counters: Mapping[str, int], rolls: Iterable[Roll]) -> dict[str, int]:
    after = dict(counters)
    for roll in rolls:
        after[roll.counter] = after.get(roll.counter, 0) + len(roll.dice)
    return after


class Keys(Struct, frozen=True):
    """`by_seat` is set at a table with shares, where each seat's rolls have counters of their own."""

    rolls: bytes = b""
    secret_rolls: bytes = b""
    deals: bytes = b""
    by_seat: bool = False


class Dice:
    """The dice of one command. `dealt` holds the label of each deal at this table so far."""

    __slots__ = ("_keys", "_source", "counters", "dealt", "drawn")

    def __init__(
        self, keys: Keys, counters: Mapping[str, int], source: FaceSource = face, dealt: tuple[str, ...] = ()
    ) -> None:
        self._keys = keys
        self._source = source
        self.counters = counters
        self.dealt = dealt
        self.drawn: list[Roll] = []

    def roll(
        self,
        label: str,
        count: int = 1,
        *,
        sides: int = 6,
        seat: int | None = None,
        owner: int | None = None,
        secret: bool = False,
    ) -> Roll:
        """Give `seat` for dice that a seat rolls in the open, so that nobody can take her good faces.

        Dice that only one seat sees need an `owner` instead, so that they never shift anyone else's.
        `secret` draws from the second seed, which stays closed until the game's keeper opens it.
        """
        keys = self._keys
        if owner is None and keys.by_seat:
            owner = seat
        counter = label if owner is None else f"{label}/{owner}"
        key = keys.rolls
        if secret:
            counter, key = SECRET_PREFIX + counter, keys.secret_rolls
        first = self.counters.get(counter, 0)
        dice = tuple([self._source(key, counter, first + i, sides) for i in range(count)])
        roll = Roll(label, sides, dice, counter, first)
        self.counters = advanced(self.counters, (roll,))
        self.drawn.append(roll)
        return roll

    def roll_each(self, label: str, count: int, seats: Sequence[int]) -> list[Roll]:
        """`count` dice for each of `seats`, in order: one roll, unless seats have their own counters."""
        if self._keys.by_seat:
            return [self.roll(label, count, seat=seat) for seat in seats]
        return [self.roll(label, count * len(seats))]

    def deal(self, label: str, cards: Sequence[T], count: int) -> list[T]:
        """Draws without replacement. A label serves once a table.

        The draws are in no event's `rolls`, since a card's place in what is left betrays earlier cards.
        """
        if label in self.dealt:
            raise ValueError(f"This table has dealt {label!r} before, and would draw the same cards again.")
        self.dealt += (label,)
        deck, key = list(cards), self._keys.deals
        return [deck.pop(self._source(key, f"deal/{label}", i, len(deck)) - 1) for i in range(count)]
