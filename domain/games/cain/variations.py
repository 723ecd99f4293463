"""The Admin's secrets and the players' notes, as the twin test varies them."""

from random import Random
from typing import Any

from domain.testing.local_table import LocalTable
from domain.testing.variation import Pair, Variation


class Admin(Variation):
    # Besides her own reveals: what the anomaly does when its execution tag, whose length is secret, is full.
    reveals = frozenset(
        {"cain.revealed", "cain.cat_revealed", "cain.trauma_discovered", "cain.anomaly_defeated"}
    )

    def holder(self, table: LocalTable) -> int:
        return next(seat for seat, role in table.roster.roles.items() if role == "admin")

    def same_step(self, a: LocalTable, b: LocalTable, seat: int, chance: Random) -> Pair | None:
        step = super().same_step(a, b, seat, chance)
        return None if step and getattr(step[0], "secret", "") not in ("", False, True, "cat") else step

    def secret(self, table: LocalTable, chance: Random) -> dict[str, Any] | None:
        word = chance.choice(["ash", "bone", "salt"])
        hidden = [tag.id for tag in table.state.secrets.tags]
        timer = chance.choice([None, 3600, 7200])
        return chance.choice(
            [
                None,
                {"type": "cain.note", "text": word},
                {"type": "cain.fate", "secret": True, "question": word},
                {"type": "cain.d3", "secret": True},
                {"type": "cain.prepare", "answers": [word] * 3, "palace": word, "points": [word]},
                {"type": "cain.set_tag", "name": word, "length": 2, "hidden": True, "every_seconds": timer},
                *({"type": "cain.slash", "tag": tag} for tag in hidden[:1]),
                *({"type": "cain.correct_name", "of": tag, "text": word} for tag in hidden[:1]),
                *(
                    [{"type": "cain.prepare", "cat": chance.choice(range(8))}]
                    * (table.state.anomaly.cat is None)
                ),
            ]
        )

    def secret_step(self, a: LocalTable, b: LocalTable, chance: Random) -> Pair:
        return self.secret(a, chance), self.secret(b, chance)

    def probes(self, table: LocalTable) -> list[dict[str, Any]]:
        declare = {"type": "cain.declare", "intent": "Strike", "skill": "force"}
        return [
            declare | {"anomaly": True, "power": "burst"},
            *(declare | {"tag": tag.id} for tag in table.state.secrets.tags),
        ]


class OwnNotes(Variation):
    """Not even the Admin knows of these."""

    since_version = 2

    def secret_step(self, a: LocalTable, b: LocalTable, chance: Random) -> Pair:
        notes = [None, *({"type": "cain.note", "text": word} for word in ("ash", "bone"))]
        return chance.choice(notes), chance.choice(notes)


VARIATIONS = (Admin(), OwnNotes())
