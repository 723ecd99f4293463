"""The kinds of table in a corpus. Each scene lays one table of a game, and plays it over HTTP."""

from tests.releases.corpus.random_play import ENDED, TEXTS, RandomPlay
from tests.support.campaigns import EXECUTION, Member
from tests.support.client import Client, moves, ok, play_out
from tests.support.drawn_map import drawn

NAMES = ("Ada", "Zoë", "Þórunn", "美咲", "Ольга", "Noor 🌙", "O’Hara", "Bea", "Cy", "Di")
MONTH = 30 * 24 * 3600
OWN_SHEET = {
    "skills": {"surveillance": 2, "covert": 2, "force": 0, "connection": 0, "authority": 0},
    "agenda": "Żadnych świadków",
    "powers": ["Unlock anything"],
}


class Stage:
    """A server, its players, and what `tables.json` will say of each table."""

    def __init__(self, url):
        self.url, self.tables, self.tokens = url, {}, {}
        self.players = [Client.register(url, name) for name in NAMES]
        self.games = {game["id"]: game for game in ok(Client(url).get("/v1/games"))["items"]}

    def note(self, table, people, seed=None):
        self.tokens |= {person.id: person.token for person in people}
        self.tables[table["id"]] = {"people": [person.id for person in people], "seed": seed}


def _options(game, chance):
    match game:
        case "run-nun-run":
            return {"decision_seconds": chance.choice((20, 600))}
        case "cain":
            return {"auto_judge": chance.random() < 0.6, "execution_base": chance.randint(1, 6)}
    numbers = {"sneak_noise": 7, "walk_noise": 4, "guard_walk": 1, "guard_run": 4, "run_hearing_divisor": 2}
    return {
        "guards_win": chance.choice(("all_caught", "catch_total")),
        "numbers": dict(chance.sample(sorted(numbers.items()), 2)),
        "map": drawn(name="Prieuré", sight_range=chance.choice((2, 2.5))) if chance.random() < 0.7 else None,
    }


def gather(stage, game, chance, *, bots=0.0, restless=0.0, timers=True, url=None, **settings):
    """A full lobby. One person more than sits may come to watch, and be passed a seat."""
    crowd = 4 if chance.random() < 0.1 else 1
    roles = [
        role
        for role in stage.games[game]["roles"]
        for _ in range(min(role["max"], role["min"] + chance.randint(0, crowd + (game != "nuns-on-the-run"))))
    ]
    people = chance.sample(stage.players, len(roles) + 1)
    if chance.random() < 0.4:
        settings["options"] = _options(game, chance)
    settings |= {"name": chance.choice(TEXTS), "visibility": chance.choice(("private", "public"))}
    table = people[0].at(url or stage.url).create(game, **settings)
    stage.note(table, people, settings.get("seed"))
    for person, role in zip(people, roles, strict=False):
        if role["has_bot"] and chance.random() < bots:
            people[0].attempt(table, "table.add_bot", role=role["id"])
            continue
        name = NAMES[stage.players.index(person)]
        seat = {"entropy": chance.choice((None, *TEXTS)), "name": chance.choice((None, name))}
        if role["id"] == "executioner" and chance.random() < 0.2:
            seat["sheet"] = OWN_SHEET
        person.post(
            f"/v1/tables/{table['id']}/seats", {"role": role["id"], "invite": table["invite"], **seat}
        )
    if restless:
        people[-1].sit(table, "spectator")
    return RandomPlay(table, people, chance, restless=restless, timers=timers)


def begin(stage, game, chance, **settings):
    play = gather(stage, game, chance, **settings)
    restless, play.restless = play.restless, 0
    play.play(chance.randint(0, 8) if game == "cain" else 0)  # Only a hunt has moves in the lobby.
    play.view, play.restless = play.people[0].send(play.table, "table.start")["view"], restless
    return play


def end(play, steps=90, *, closed=False):
    play.play(steps)
    play.finish()
    for person in () if closed else play.people:
        if any(action["type"] == "table.open_secrets" for action in play.look(person)["actions"]):
            person.attempt(play.table, "table.open_secrets")


def plain(stage, game, chance):
    end(begin(stage, game, chance, turn_seconds=chance.choice((None, 3600))), chance.choice((40, 200)))


def with_bots(stage, game, chance):
    end(begin(stage, game, chance, bots=chance.choice((0.6, 1))))


def restless(stage, game, chance):
    end(begin(stage, game, chance, restless=0.35), 120)


def practice(stage, game, chance):
    end(begin(stage, game, chance, seed=f"{chance.choice(TEXTS)} {chance.randrange(1000)}", timers=False))


def secrets_left_closed(stage, game, chance):
    end(begin(stage, game, chance, restless=0.1), closed=True)


def _until_a_deadline(play):
    while not play.view["deadline"] and play.view["status"] not in ENDED:
        play.step()


def late(stage, game, chance):
    """Now and then nobody moves until a deadline has passed."""
    play = begin(stage, game, chance, turn_seconds=2)
    for _ in range(5):
        play.play(chance.randint(1, 12))
        _until_a_deadline(play)
        missed = play.look(play.people[0])["deadline"]
        play.wait_for(lambda view, missed=missed: view["deadline"] != missed or not missed)
    end(play, 20)


def idle(stage, game, chance):
    """Nobody moves until the table pauses itself."""
    play = begin(stage, game, chance, turn_seconds=1, timers=False)
    for _ in range(20):
        _until_a_deadline(play)
        play.wait_for(lambda view: not view["deadline"])
        if play.view["status"] != "playing":
            break
    end(play, 20)


def abandoned_by_the_host(stage, game, chance):
    play = begin(stage, game, chance)
    play.play(chance.randint(0, 12))
    play.people[0].attempt(play.table, "table.abandon")
    end(play)


def decided_by_votes(stage, game, chance):
    play = gather(stage, game, chance)
    host, *others = play.people
    others[-1].post(  # So that the host is never the only player.
        f"/v1/tables/{play.table['id']}/seats",
        {"role": stage.games[game]["roles"][-1]["id"], "invite": play.table["invite"]},
    )
    for motion in ("start", "pause", "resume", "abandon"):
        for person in others:
            person.attempt(play.table, f"table.{motion}")
        play.look(host)
        play.play(0 if motion == "pause" else 4)
    end(play)


def unsettled_lobby(stage, game, chance):
    """People come, whisper and go, seats are cleared, and the host gives up."""
    play = gather(stage, game, chance, bots=0.3, restless=1)
    host = play.people[0]
    for action in play.look(host)["actions"]:
        if action["type"] == "table.clear_seat":
            play.act(host, action)
    play.play(15)
    host.attempt(play.table, "table.abandon")
    end(play)


def host_deleted(stage, game, chance):
    """The host deletes her account in mid-game, and the player who takes over abandons the table."""
    host, heir = Client.register(stage.url, "Gone"), chance.choice(stage.players)
    table, roles = host.create(game), stage.games[game]["roles"]
    stage.note(table, [heir])
    heir.sit(table, roles[0]["id"])
    host.sit(table, roles[-1]["id"])
    host.send(table, "table.start")
    RandomPlay(table, [host, heir], chance).play(4)
    host.post("/v1/me/deletion", {}).raise_for_status()
    heir.attempt(table, "table.abandon")
    play = RandomPlay(heir.view(table), [heir], chance)
    end(play)


def seat_passed(stage, game, chance):
    """The first seat, which in a hunt is the Admin's, goes to a spectator with all that it knew."""
    play = begin(stage, game, chance)
    giver, *_, heir = play.people
    play.play(3)
    heir.post(f"/v1/tables/{play.table['id']}/seats", {"role": "spectator", "invite": play.table["invite"]})
    giver.attempt(play.table, "table.pass_seat", to=heir.id)
    heir.attempt(play.table, "table.take_seat", seat=1)
    end(play, 30)


def taken_back(stage, game, chance):
    """Again and again, whoever may take a move back asks to, and the others agree."""
    play = begin(stage, game, chance)
    for _ in range(12):
        play.play(chance.randint(1, 4))
        for person in play.people * 2:
            person.attempt(play.table, "table.undo")
        play.look(play.people[0])
    end(play, 20)


def come_and_go(stage, chance):
    """A hunt in the community's words, with a latecomer and an absentee."""
    table, people = _seated(stage, "cain", ["admin", "executioner", "executioner"])
    admin, latecomer = people[0], stage.players[-1]
    stage.note(table, people := [*people, latecomer])
    admin.send(table, "table.set_words", words="community")
    admin.send(table, "cain.open_door")
    latecomer.sit(admin.view(table), "executioner")
    admin.send(table, "cain.sit_out", seat=3)
    admin.send(table, "cain.spotlight", seats=[2], text="Who is there?\n\nNobody answers.")
    end(RandomPlay(admin.view(table), people, chance), 60)


def rare_rulings(stage, chance):
    """What random play does not come upon in a hunt: an Admin who gets up, and a hook that comes due."""
    play = gather(stage, "cain", chance)
    admin = play.people[0]
    admin.send(play.table, "cain.note", text="Never to be read")
    admin.send(play.table, "table.leave")
    admin.sit(play.table, "admin")
    admin.send(play.table, "table.start")
    for _ in range(4):
        admin.send(play.table, "cain.impose", seat=2, kind="hook", name="Debt", reason="She owes them")
    play.view = admin.send(play.table, "cain.cash_hook", seat=2, hook="Debt")["view"]
    end(play, 20)


def offered(person, table, kind):
    return next(command for command in moves(person.view(table)) if command["type"] == kind)


def _seated(stage, game, roles):
    people = stage.players[: len(roles)]
    table = people[0].create(game)
    stage.note(table, people)
    for person, role in zip(people, roles, strict=True):
        person.sit(table, role)
    return people[0].send(table, "table.start")["view"], people


def last_stands(stage, chance):
    """Random nuns buy dice until they are damned. These trust to luck, so that some are caught."""
    table, nuns = _seated(stage, "run-nun-run", ["nun"] * 8)
    for nun in nuns[1:]:
        nun.attempt(table, "rnr.split")

    def choose(commands):
        stands = [command for command in commands if command["type"] == "rnr.last_stand"]
        return chance.choice(stands) if stands else commands[0]

    play_out(table, nuns, choose)


def brawl(stage, chance):
    """A fight with a defender and a counter, and a defeat that is taken back."""
    table, people = _seated(stage, "cain", ["admin", "executioner", "executioner"])
    admin, striker, defender = people
    admin.send(table, offered(admin, table, "cain.describe_anomaly"))
    admin.send(table, offered(admin, table, "cain.prepare"))
    admin.send(table, "cain.scene", kind="execution", palace=True)
    admin.send(table, "cain.reveal", secret="answer-1")
    defender.send(table, "cain.defend", ally=2)
    striker.send(table, "cain.declare", intent="Strike", skill="force")
    admin.send(table, "cain.judge", difficulty="normal", risky=True)
    striker.send(table, "cain.roll")
    striker.attempt(table, "cain.counter", trauma=1)
    admin.send(table, "cain.react", kind="attack")
    admin.send(table, "cain.slash", tag="execution", count=20)
    admin.attempt(table, "cain.fill_execution")
    admin.send(table, "cain.correct_clock", tag="execution", slashes=1, reason="It gets up again")
    end(RandomPlay(admin.view(table), people, chance), 40)


def under_way(stage, game, chance):
    play = begin(stage, game, chance, bots=0.2, restless=0.15, turn_seconds=chance.choice((None, MONTH)))
    play.play(chance.randint(2, 40 if game == "cain" else 8))


def paused(stage, game, chance):
    play = begin(stage, game, chance, turn_seconds=MONTH)
    play.play(3)
    play.people[0].attempt(play.table, "table.pause")


def in_the_lobby(stage, game, chance):
    gather(stage, game, chance, bots=0.2)


class Campaign:
    """Six members, each with one of the ready-made characters, who hunt again and again."""

    def __init__(self, stage, chance):
        self.stage, self.chance = stage, chance
        self.owner = Member.found(stage.url)
        self.members = [self.owner.invite(name) for name in NAMES[:6]]
        self.characters = {
            one: one.add_character(name) for one, name in zip(self.members, NAMES, strict=False)
        }
        self.owner.do("add_clock", name="Renown", length=20, on_executed=2, on_failed=-1)

    def _gather(self, game, party, **settings):
        table = self.owner.lay(game, **settings)
        self.stage.note(table, [self.owner, *party], settings.get("seed"))
        roles = self.stage.games[game]["roles"]
        self.owner.seat(table, roles[0]["id"])
        for member in party:
            brought = {"character": self.characters[member]} if game == "cain" else {}
            member.seat(table, roles[-1]["id"], entropy=self.chance.choice(TEXTS), **brought)
        return RandomPlay(table, [self.owner, *party], self.chance)

    def _begin(self, game, party, **settings):
        play = self._gather(game, party, **settings)
        play.view = self.owner.send(play.table, "table.start")["view"]
        return play

    def _earn_and_advance(self):
        play = self._begin("cain", self.members)
        for seat in range(2, 8):
            self.owner.send(play.table, "cain.correct", seat=seat, track="xp", value=9, reason="Back pay")
        for command in EXECUTION:
            play.view = self.owner.send(play.table, command)["view"]
        end(play)
        for member, character in self.characters.items():
            skill = self.chance.choice(("force", "covert", "authority", "connection"))
            member.try_to("buy_advance", character=character, kind="skill", skill=skill)
            kind = self.chance.choice(("ability", "power"))
            member.do("buy_advance", character=character, kind=kind, text=self.chance.choice(TEXTS))

    def _remove(self, play):
        """Removes the table's last player from the campaign, in mid-game."""
        play.play(5)
        self.owner.do("remove_member", player=play.people.pop().id)
        return play

    def run(self):
        first, second, third, *rest = self.members
        for member in self.members:
            end(self._begin("cain", [member], seed=member.id), 10)
        self._earn_and_advance()
        self._earn_and_advance()
        end(self._begin("cain", [first]), 100)
        for game in self.stage.games:
            end(self._begin(game, [second]), 30)
            if game != "cain":
                self._remove(self._begin(game, [self.owner.invite(game)])).finish()
        play = self._remove(self._begin("cain", [third]))
        self.owner.do("abandon_table", table=play.table["id"])
        play.look(self.owner)
        end(play)
        self._begin("cain", rest[:2]).play(20)
        self._gather("cain", rest[2:])
