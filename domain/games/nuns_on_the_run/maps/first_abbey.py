"""The abbey that rules version 1 plays on. A test holds it to the one in the released records."""

from functools import cache

from msgspec.structs import replace

from domain.games.nuns_on_the_run.maps.format import Map, Wish, abbey

_WISHES = (
    Wish("a slice of honey cake", 79, 23),
    Wish("a forbidden novel", 18, 32),
    Wish("a silver candlestick", 11, 75),
    Wish("a love letter", 90, 59),
    Wish("a bottle of plum brandy", 96, 25),
    Wish("a basket of strawberries", 64, 87),
    Wish("a sip of altar wine", 15, 72),
    Wish("a jar of rose perfume", 43, 101),
)


@cache
def first_abbey() -> Map:
    return replace(abbey(), wishes=_WISHES)
