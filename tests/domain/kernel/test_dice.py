from collections import Counter

import pytest

from domain.kernel.dice import Dice, Keys, commitment, dice_key, face, mix_in, seal

KEY, SECRET_KEY = b"key", b"secret key"


def dice():
    return Dice(Keys(KEY, SECRET_KEY, KEY), {})


def test_faces_match_vectors_made_with_openssl():
    # printf 'heat:0:0' | openssl dgst -sha256 -hmac key: its first 8 digits, modulo 6, plus 1.
    assert [face(KEY, "heat", index, 6) for index in range(8)] == [2, 3, 4, 3, 1, 2, 2, 1]


def test_a_number_past_the_last_whole_set_of_faces_is_drawn_again():
    # With these sides half of all numbers are rejected. This index rejects its first draw.
    assert face(KEY, "big", 5, 2**31 + 1) == 0x24711ABC + 1


def test_the_commitment_is_the_seeds_sha256():
    assert commitment(b"abc") == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"


def test_pairs_of_dice_are_fair_and_independent():
    faces = dice().roll("heat", 36_000).dice
    pairs = Counter(zip(faces[::2], faces[1::2], strict=True))
    chi_squared = sum((seen - 500) ** 2 / 500 for seen in pairs.values())
    assert len(pairs) == 36
    assert chi_squared < 66.6  # p = 0.001 at 35 degrees of freedom


def test_a_counter_goes_on_where_it_stopped():
    first = dice()
    start = first.roll("heat", 2)
    rest = Dice(Keys(KEY, SECRET_KEY, KEY), first.counters).roll("heat", 3)
    assert (start.dice + rest.dice, rest.index) == (dice().roll("heat", 5).dice, 2)


@pytest.mark.parametrize("hidden", [{"owner": 2}, {"secret": True}])
def test_hidden_rolls_never_shift_anyone_elses_dice(hidden):
    disturbed = dice()
    disturbed.roll("noise", 7, **hidden)
    assert disturbed.roll("noise", 20, owner=1) == dice().roll("noise", 20, owner=1)
    assert disturbed.roll("noise", 20) == dice().roll("noise", 20)


def test_secret_rolls_follow_from_the_second_seed_alone():
    secret = dice().roll("fate", 20, secret=True)
    assert Dice(Keys(b"other", SECRET_KEY, b"other"), {}).roll("fate", 20, secret=True) == secret
    assert Dice(Keys(KEY, b"other", KEY), {}).roll("fate", 20, secret=True) != secret


def test_a_deal_gives_each_order_about_equally_often():
    deals = Counter(
        "".join(Dice(Keys(deals=str(n).encode()), {}).deal("cards", "abc", 3)) for n in range(3000)
    )
    assert set(deals) == {"abc", "acb", "bac", "bca", "cab", "cba"}
    assert all(420 < count < 580 for count in deals.values())


def test_every_players_entropy_and_its_order_change_the_key():
    mixes = [b"", mix_in(b"", "ab"), mix_in(mix_in(b"", "a"), "b"), mix_in(mix_in(b"", "b"), "a")]
    assert len({dice_key(b"seed", mix) for mix in mixes}) == 4


def test_equal_moves_never_have_equal_seals():
    sealed = [(b"a", 1, "turn-1"), (b"a", 2, "turn-1"), (b"a", 1, "turn-2"), (b"b", 1, "turn-1")]
    assert len({seal(*context, "stand still") for context in sealed}) == 4
