"""The game's vocabulary and numbers."""

from typing import Final, Literal, TypeAlias

from domain.games.cain.career import Skill

RolledSkill: TypeAlias = Literal[Skill, "mental"]
Difficulty: TypeAlias = Literal["normal", "hard", "impossible", "automatic"]
Move: TypeAlias = Literal["act", "setup", "analyze", "flee"]
Stage: TypeAlias = Literal["gathering", "judging", "ready"]
Payment: TypeAlias = Literal["burst", "strain"]
Benefit: TypeAlias = Literal["die", "less_hard", "less_risky"]
Boon: TypeAlias = Literal[Benefit, "free_burst", "extra_slash"]
UpsideKind: TypeAlias = Literal["effective", Benefit]
Condition: TypeAlias = Literal["hindered", "separated", "endangered"]
Reaction: TypeAlias = Literal["attack", "complication", "threat"]
Recovery: TypeAlias = Literal["stress", "bursts", "hook"]
LaterScene: TypeAlias = Literal["investigation", "conflict", "execution", "exfiltration"]
SceneKind: TypeAlias = Literal["briefing", LaterScene]
Presence: TypeAlias = Literal["at_large", "confronted", "retreated", "defeated"]
SecretKind: TypeAlias = Literal["cat", "answer", "palace", "power", "point", "note", "roll", "tag"]
Cause: TypeAlias = Literal["roll", "admin", "timer", "scene", "risk", "tension", "rest", "trauma", "cost"]
Question: TypeAlias = Literal[
    "death",
    "overflow",
    "recover",
    "join",
    "judge",
    "roll",
    "consequences",
    "rest",
    "turn",
    "tension_move",
    "spotlight",
]
ConsequenceKind: TypeAlias = Literal[
    "attention",
    "effectiveness",
    "gear",
    "safety",
    "time",
    "threat",
    "cut_off",
    "separate",
    "hard_choice",
    "hinder",
    "hook",
    "clock",
    "stress",
    "affliction",
    "other",
]
SheetTrack: TypeAlias = Literal[
    "stress", "injuries", "pathos", "bursts", "kit", "strain", "strain_cap", "marks", "xp", "scrip"
]

ADMIN: Final = "admin"
EXECUTIONER: Final = "executioner"

# The ids of the three clocks that every hunt has.
TENSION: Final = "tension"
PRESSURE: Final = "pressure"
EXECUTION: Final = "execution"
# Hidden tags are numbered apart, so that no public id counts them.
HIDDEN: Final = "hidden-"

# Two of the reasons for XP.
FOR_AGENDA: Final = "her agenda"
FOR_BOLD_ITEM: Final = "a bold item"
FOR_HARM: Final = "an injury or affliction"

MOST_ADVANTAGES = 3
MOST_PATHOS = 3
BURSTS = 3
KIT = 5
STRESS_BOXES = 6
BRINK = 3
DEADLY_STRESS = 7
HOOK_LENGTH = 3
TENSION_LENGTH = 3
PRESSURE_LENGTH = 6
HIGHEST_CAT = 7
RETREAT_SLASHES = 4
TRAUMAS = 3
PAY = {"executed": 5, "spared": 3, "failed": -1}

# By risk die. A threat of 0 stress is an injury.
RISK_WORDS = {1: "much worse", 2: "worse", 3: "worse", 4: "as expected", 5: "as expected", 6: "better"}
FATE_WORDS = {1: "poorest", 2: "poor", 3: "poor", 4: "good", 5: "good", 6: "best"}
ATTACK_STRESS = {1: 5, 2: 3, 3: 3, 4: 2, 5: 2, 6: 2}
COMPLICATION_LENGTH = {1: 6, 2: 4, 3: 4, 4: 4, 5: 2, 6: 2}
THREAT_STRESS = {1: 0, 2: 5, 3: 5, 4: 3, 5: 3, 6: 3}

# Ours, to keep the state small. Public and hidden things are counted apart.
MOST_EXECUTIONERS = 6
MOST_TAGS = 40
LONGEST_TAG = 100
MOST_HOOKS = 12
MOST_AFFLICTIONS = 12
MOST_THREATS = 20
KEPT_RESULTS = 3
KEPT_FAILURES = 12
KEPT_IMPOSITIONS = 6
# Of each kind, those in a view and those among a seat's papers.
SHOWN_NOTES = 12
SHOWN_FINDINGS = 30
KEPT_PAPERS = 500


def chance_words(sides: int, dice: tuple[int, ...]) -> str:
    """What a fate die, or some d3s, come to."""
    return FATE_WORDS[dice[0]] if sides == 6 else f"{sum(dice)} in all"
