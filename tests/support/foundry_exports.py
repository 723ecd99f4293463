"""Invented files, shaped like the exports of the community's CAIN system for Foundry VTT."""

SKILLS = {
    "force": 2,
    "conditioning": 3,
    "coordination": 1,
    "covert": 0,
    "interfacing": 1,
    "investigation": 2,
    "surveillance": 1,
    "negotiation": 0,
    "authority": 1,
    "connection": 0,
}


def item(id, type, name, **system):
    return {"_id": id, "name": name, "type": type, "img": "icons/svg/item-bag.svg", "system": system}


def bundle(*items):
    return {"system": "cain", "version": "1.3.26", "items": list(items)}


def world():
    """The items that `character` and `sin` name by id."""
    return bundle(
        item(
            "ag1",
            "agenda",
            "Bellringer",
            agendaName="Bellringer",
            unboldedTasks=["t1"],
            boldedTasks=["t2"],
            abilities=["ab1"],
        ),
        item("t1", "agendaTask", "Warn", task="Warn someone in time", isBold=False),
        item("t2", "agendaTask", "Wake", task="Wake the whole street", isBold=True),
        item(
            "ab1", "agendaAbility", "Peal", abilityName="Peal", abilityDescription="<p>Heard a mile off.</p>"
        ),
        item("b1", "blasphemy", "Soot", blasphemyName="Soot", powers=["p1"]),
        item(
            "p1",
            "blasphemyPower",
            "Flue",
            powerName="Flue",
            keywords=["Instant", "Self"],
            powerDescription="<p>Climb a chimney within {<CAT> range 0}.</p>",
        ),
        item(
            "af1", "affliction", "Cinder cough", afflictionName="Cinder cough", afflictionDescription="Loud."
        ),
        item("g1", "item", "Hand bell", description="<p>Brass &amp; ash.</p>", kitPoint=1, scripValue=2),
        item("d1", "domain", "Stopped clocks", domainDescription="<p>It is always ten past four.</p>"),
    )


def _actor(type, name, system, items=()):
    source = {"uuid": f"Actor.{name[:5]}", "systemId": "cain", "systemVersion": "1.3.26"}
    return {
        "name": name,
        "type": type,
        "system": system,
        "items": list(items),
        "_stats": {"exportSource": source},
    }


def character(name="Hester Quill", skills=SKILLS, **changes):
    """A veteran of CAT 3, with 3 XP and 7 scrip."""
    system = {
        "skills": {skill: {"value": level, "max": 4} for skill, level in skills.items()},
        "CATLEVEL": {"value": 3},
        "xp": {"value": 3, "max": 4},
        "advancements": {"value": 0},
        "scrip": 7,
        "sinOverflow": {"value": 2, "max": 9},
        "sinMarks": ["m1"],
        "agenda": "Bellringer",
        "blasphemy": "Soot",
        "currentAgenda": "ag1",
        "currentUnboldedAgendaTasks": ["t1"],
        "currentBoldedAgendaTasks": ["t2"],
        "currentAgendaAbilities": ["ab1"],
        "currentBlasphemyPowers": ["own1", "p1"],
    }
    embedded = [
        item(
            "own1", "blasphemyPower", "Smudge", isPassive=True, powerDescription="You leave <b>no</b> prints."
        ),
        item("own2", "item", "Rope", description="<p>Tarred.</p>", kitPoint=0, scripValue=1),
    ]
    return _actor("character", name, system | changes, embedded)


def sin(name="The Late Conductor", **changes):
    system = {
        "sinType": "ogre",
        "category": 4,
        "palace": "<p>The last <em>tram</em>.</p>",
        "traumas": [{"question": f"Who missed stop {number}?", "answered": False} for number in (1, 2, 3)],
        "domainsV2": ["d1"],
        "domains": {"ability1": {"title": "Ignored", "value": "Left over from an older version."}},
        "pressure": "<p>Every line runs backwards.</p>",
    }
    return _actor("sin", name, system | changes)
