"""A deck of patrol cards: posts spread over the map, and ways there and back between neighbouring ones."""

from collections import Counter
from itertools import combinations

from api.games.nuns_on_the_run.furnishing.floor import steps_of
from domain.games.nuns_on_the_run.maps.board import distances
from domain.games.nuns_on_the_run.maps.format import Map, Patrol

_FEWEST_POSTS = 5
# Their ways, there and back, must fit in a deck of 64.
_MOST_POSTS = 14
_FARTHEST_FROM_A_POST = 6


def patrol_deck(map: Map) -> tuple[Patrol, ...]:
    steps = steps_of(map.spaces)
    far = {map.guard_start: distances(steps, map.guard_start, map.cells)}
    while len(far) < _MOST_POSTS:
        unwatched = {space: min(each[space] for each in far.values()) for space in far[map.guard_start]}
        farthest = max(unwatched, key=unwatched.__getitem__)
        if len(far) >= _FEWEST_POSTS and unwatched[farthest] <= _FARTHEST_FROM_A_POST:
            break
        # A step short of the far corner, from where she sees more.
        post = min(
            (space for space in steps[farthest] if unwatched.get(space, 0) > 2),
            key=unwatched.__getitem__,
            default=farthest,
        )
        far[post] = distances(steps, post, map.cells)

    # The shortest links that join all the posts, and more until each post offers a choice.
    group = {post: post for post in far}
    links: list[tuple[int, int]] = []
    for a, b in sorted(combinations(far, 2), key=lambda pair: far[pair[0]][pair[1]]):
        choices = Counter(post for link in links for post in link)
        if group[a] != group[b] or min(choices[a], choices[b]) < 2:
            links.append((a, b))
            group = {post: group[a] if own == group[b] else own for post, own in group.items()}

    trodden: Counter[int] = Counter()

    def way(start: int, end: int) -> tuple[int, ...]:
        """Of the shortest, one that other cards have used least."""
        path, left = [start], far[end]
        while path[-1] != end:
            nearer = (space for space in steps[path[-1]] if left.get(space) == left[path[-1]] - 1)
            path.append(min(nearer, key=trodden.__getitem__))
        trodden.update(path)
        return tuple(path)

    ways = sorted(way(*ends) for link in links for ends in (link, link[::-1]))
    return tuple(Patrol(number, path) for number, path in enumerate(ways, 1))
