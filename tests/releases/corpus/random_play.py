"""Plays a table over HTTP by sending offered actions at random, with random values for their choices."""

import time
from collections import Counter

from tests.support.client import moves, ok

TEXTS = (
    "Over the wall",
    "Sœur Zoë’s candle 🕯",
    "修道院の鐘",
    'She said "no" \\ <b>twice</b> & left',
    "مساء الخير",
    "Ame\u0301lie, ﬁnally",
)
ENDED = ("finished", "abandoned")
# A hunt ends when its Admin says so. These lead there, the first for choice.
ENDING = ("cain.end_hunt", "cain.begin_session")
# Sent at random these would end most tables early, or break them up.
RARE = {"cain.end_hunt": 0, "cain.correct_fate": 0.15, "cain.end_session": 0.3, "rnr.split": 0.3}


def value_of(schema, chance):
    """A value that fits a choice's JSON Schema. The rules may still refuse it."""
    if "const" in schema:
        return schema["const"]
    if options := schema.get("oneOf") or schema.get("anyOf"):
        return value_of(chance.choice(options), chance)
    if listed := schema.get("enum") or schema.get("examples"):
        return chance.choice(listed)
    match schema.get("type"):
        case "string":
            return chance.choice(TEXTS)[: schema.get("maxLength")]
        case "integer":
            least = schema.get("minimum", 1)
            return chance.randint(least, min(schema.get("maximum", 99), least + chance.choice((2, 10))))
        case "boolean":
            return chance.random() < 0.5
        case "array":
            count = chance.randint(schema.get("minItems", 0), min(schema.get("maxItems", 3), 5))
            return [value_of(schema["items"], chance) for _ in range(count)]
        case "object":
            return {
                name: value_of(field, chance)
                for name, field in schema.get("properties", {}).items()
                if name in schema.get("required", ()) or chance.random() < 0.5
            }


class RandomPlay:
    """`table` is the host's view, and `people` are all who may act there, the host first.

    `restless` is how often someone chats, votes, leaves or passes a seat on instead of moving.
    Without `timers`, nothing is sent whose effect depends on how fast the table is played.
    """

    def __init__(self, table, people, chance, *, restless=0.0, timers=True):
        self.table, self.people, self.chance = table, people, chance
        self.restless, self.timers = restless, timers
        self.view, self.sent = table, Counter()

    def look(self, person):
        if self.view["host"] == person.id and self.view["invite"]:
            self.table = self.view
        reply = person.get(f"/v1/tables/{self.table['id']}", invite=self.table["invite"])
        if reply.status_code == 404:  # She left, and the invite has been replaced since.
            return self.look(self.people[0])
        self.view = ok(reply)
        return self.view

    def play(self, steps):
        for _ in range(steps):
            if self.view["status"] in ENDED:
                return
            self.step()

    def finish(self):
        self.restless = 0
        for _ in range(5000):
            if self.view["status"] in ENDED:
                return
            self.step(hurried=True)
        raise AssertionError(f"{self.table['id']} did not end: {self.view}")

    def wait_for(self, condition):
        """Lets deadlines pass until the host's view meets the condition."""
        while not condition(view := self.look(self.people[0])) and view["status"] == "playing":
            time.sleep(0.2)

    def step(self, hurried=False):
        chance, seats = self.chance, self.view["seats"]
        awaited = [seat["player"] and seat["player"]["id"] for seat in seats if seat["awaited"]]
        fidgeting = chance.random() < self.restless
        due = [person for person in self.people if person.id in awaited]
        person = chance.choice(due if due and not fidgeting and chance.random() < 0.85 else self.people)
        view = self.look(person)
        offered = [a for a in view["actions"] if a["type"] in ("table.take_seat", "table.resume")]
        if fidgeting:
            offered = [a for a in view["actions"] if a["type"].startswith("table.")]
            offered = [a for a in offered if a["type"] not in ("table.abandon", "table.open_secrets")]
        elif not offered and hurried and view["game"] == "cain":
            return self._wind_up(person, view)
        elif not offered:
            offered = [a for a in view["actions"] if not a["type"].startswith("table.")]
        offered = [a for a in offered if RARE.get(a["type"], 1) and (self.timers or "timer" not in a["type"])]
        if not offered:
            return time.sleep(0.05)  # A bot is thinking.
        return self.act(person, chance.choices(offered, [self._weight(a, offered) for a in offered])[0])

    def _weight(self, action, offered):
        """Favours what play is waiting for, and what this table has seen little of."""
        kind = action["type"]
        pressing = (action.get("help") or {}).get("due") or kind in ("cain.declare", "cain.roll")
        alike = sum(other["type"] == kind for other in offered)
        return RARE.get(kind, 1) * (4 if pressing else 1 / (1 + self.sent[kind])) / alike

    def _wind_up(self, person, view):
        by_type = {action["type"]: action for action in reversed(view["actions"])}
        due = [action for action in view["actions"] if (action.get("help") or {}).get("due")]
        if action := next((by_type[kind] for kind in ENDING if kind in by_type), due and due[0]):
            self.act(person, action)
        elif "cain.scene" in by_type:
            person.attempt(self.table, "cain.scene", kind="exfiltration")
        elif commands := moves(view):
            person.attempt(self.table, self.chance.choice(commands))

    def act(self, person, action):
        """Sends the action with some of its choices changed or, if those are refused, as it stands."""
        self.sent[action["type"]] += 1
        for share in (0.6, 0.3, 0):
            changed = {
                name: value_of(schema, self.chance)
                for name, schema in action["choices"].items()
                if self.chance.random() < share and (self.timers or name != "every_seconds")
            }
            if "path" in changed and action["help"]["routes"]:
                changed["path"] = self.chance.choice(action["help"]["routes"])["path"]
            reply = person.attempt(self.table, action["command"] | changed)
            assert reply.status_code < 500, reply.text
            if reply.is_success:
                self.view = reply.json()["view"]
                return
