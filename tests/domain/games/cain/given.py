"""Seat 1 is the Admin. Seat 2 has force at 2, and seat 3 investigation; both have covert at 0."""

from domain.testing.local_table import LocalTable, plain

ADMIN = 1


class Hunt(LocalTable):
    def do(self, seat, command, /, dice=(), **fields):
        return self.send(seat, {"type": f"cain.{command}", **fields}, dice)

    def rule(self, command, /, dice=(), **fields):
        return self.do(ADMIN, command, dice, **fields)

    def seen(self, who=None):
        return self.view(who).state

    def sheet(self, seat=2):
        return self.state.at(seat)

    def declare(self, seat=2, skill="force", **fields):
        """Returns the roll as the table sees it."""
        self.do(seat, "declare", intent="Do it", skill=skill, **fields)
        return next((roll for roll in self.seen().rolls if roll.seat == seat), None)

    def judged(self, **judgement):
        self.rule("judge", **judgement)
        return self.seen().rolls[-1]

    def roll(self, dice, seat=2, judge=None, **declaration):
        """Declares, judges and rolls. The risk die comes last in `dice`."""
        self.declare(seat, **declaration)
        self.rule("judge", **(judge or {}))
        return self.do(seat, "roll", dice)

    def strike(self, dice, seat=2):
        """A power against the anomaly, on a normal roll of two dice."""
        skill = "force" if seat == 2 else "investigation"
        return self.roll(dice, seat, {"difficulty": "normal"}, skill=skill, tag="execution", power="burst")

    def impose(self, kind, seat=2, dice=(), **fields):
        return self.rule("impose", dice, seat=seat, kind=kind, reason="Because", **fields)

    def set(self, seat=2, **tracks):
        for track, value in tracks.items():
            self.rule("correct", seat=seat, track=track, value=value, reason="Given")

    def set_clock(self, tag, slashes):
        self.rule("correct_clock", tag=tag, slashes=slashes, reason="Given")

    def all_that_reaches(self, who):
        return plain([self.view(who), self.feed(who)])


def given(executioners=2, scene="investigation", *, palace=False, **settings):
    hunt = Hunt.started("cain", "admin", *["executioner"] * executioners, **settings)
    if scene != "briefing":
        hunt.rule("scene", kind=scene, palace=palace)
    return hunt


def execution(*, palace=True, cat=1, **settings):
    hunt = given(scene="execution", palace=palace, **settings)
    hunt.rule("prepare", cat=cat)
    hunt.rule("reveal", secret="cat")
    return hunt
