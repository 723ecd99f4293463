"""What differs between the versions of the rules."""

from msgspec import Struct


class Rules(Struct, frozen=True):
    """Version 1 has none of these."""

    # Sheets change in play, players keep notes and roll plain dice, and people come and go.
    living_table: bool = True
    # A correction also takes back the states that hung on its number, and a revealed secret can be corrected.
    corrections_clear: bool = True
    # The story says what was imposed, what was dropped and who was told of a hidden tag.
    tells_all: bool = True
    # XP ticked when the hunt ends is given even if the session has ended.
    late_xp: bool = True


FIRST_RULES = Rules(living_table=False, corrections_clear=False, tells_all=False, late_xp=False)
