from msgspec import json
from msgspec.structs import replace

from domain.kernel.actions import offer
from domain.kernel.messages import Command, Input


class Terms(Input, frozen=True):
    gold: int


class Bargain(Command, frozen=True, tag="market.bargain"):
    terms: Terms
    deadline: int | None


def test_an_offer_is_cut_after_its_command_whatever_the_command_holds():
    action = offer('Say },"deadline":null', Bargain(Terms(1), None), warning="No refunds.")
    before, after = action.around_ask
    stamped = replace(action, command=replace(action.command, ask="now"))
    assert json.decode(before + b'"now"},"deadline":null' + after) == json.decode(json.encode(stamped))
