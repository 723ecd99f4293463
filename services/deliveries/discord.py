"""The Discord format: play as lines of text, as many to a message as fit."""

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from urllib.parse import parse_qsl, urlencode, urlsplit

from msgspec import Struct, json
from msgspec.structs import replace

from domain.audit.struck import UNDONE
from domain.kernel.audience import SPECTATORS, only, reaches
from domain.kernel.dice import Roll
from domain.kernel.paragraphs import lines_of
from domain.table.events import Undone
from domain.table.roster import Seat
from infra.outgoing.sender import Answer
from infra.postgres.webhooks import Subscription
from services.deliveries import messages
from services.deliveries.access import FeedAccess, HookEvent
from services.deliveries.messages import Message, Request, Verdict, wait_ms
from services.deliveries.targets import is_discord

MAX_CONTENT = 2000
EVENTS_PER_MESSAGE = 50
SUPPRESS_EMBEDS = 1 << 2
MAX_REASON = 200
# How much is repeated of what an undo strikes.
STRUCK_LINES, STRUCK_LENGTH = 5, 200
# Discord's error codes. The filters are AutoMod, on a message and on a title, and the one for harmful links.
CONTENT_FILTERS = (200000, 200001, 240000)
FORUM_NEEDS_THREAD = 220001
CLOUDFLARE = 40333
# Escaping or UTF-16 can double a line, and it must still fit in a message, under a heading.
_LINE = MAX_CONTENT // 2 - 100

# Direction marks would turn the referee's words around.
_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")
_MARKUP = re.compile(r"[\\*_~`|<>\[\]#]|:(?=\S)|^[-+]")
# No backslash stops a mention, nor an invite such as discord.gg/x, which needs no scheme.
_LIVE = re.compile(r"@|\.(?=[^\W\d_])")
_API_VERSION = re.compile(r"/api(/v\d+)?(?=/webhooks/)")
_NUMBERED = re.compile(r"^(\d+)([.)])")


class _Refusal(Struct):
    code: int = 0
    message: str = ""
    retry_after: float = 0


def _escaped(line: str) -> str:
    line = _NUMBERED.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", line))
    return _LIVE.sub("\\g<0>\u200b", line)


def plain_lines(text: str) -> list[str]:
    """Markdown that shows the text as it is."""
    lines = textwrap.wrap(_BLANKS.sub(" ", text).strip(), _LINE, break_on_hyphens=False)
    return [_escaped(line) for line in lines]


def post_lines(text: str) -> list[str]:
    """Every line but the first is in a quote, so that none can pass for the referee's or another player's."""
    # Discord drops the space after a quote's mark if nothing follows it, and then shows the mark.
    first, *more = (part for line in lines_of(text) for part in plain_lines(line) or ["\u200b"])
    return [first, *(f"> {line}" for line in more)]


def inline(name: str) -> str:
    return " ".join(plain_lines(name))


def _dice_line(roll: Roll) -> str:
    """In bold and in code, which no player's text can be."""
    dice = " ".join(f"`{die}`" for die in roll.dice)
    return f"🎲 **{inline(roll.label)}** {len(roll.dice)}d{roll.sides}: {dice}"


async def _struck_lines(access: FeedAccess, events: Sequence[HookEvent]) -> dict[int, list[str]]:
    """By an undo's `n`, what it takes back. The messages that told of it are never edited."""
    found = {}
    for event in (event for event in events if event.type == UNDONE):
        struck = json.decode(event.data, type=Undone).struck
        page = await access.cache.page(access.head, SPECTATORS, struck[0] - 1, STRUCK_LINES)
        texts = [entry.text for entry in page if entry.public_n in struck]
        lines = [f"~~{inline(text[:STRUCK_LENGTH])}{'…' * (len(text) > STRUCK_LENGTH)}~~" for text in texts]
        more = len(struck) - len(lines)
        found[event.n] = [*lines, f"*and {more} more*"] if more else lines
    return found


def _lines(event: HookEvent, struck: Mapping[int, list[str]]) -> list[str]:
    return [*post_lines(event.text or event.type), *map(_dice_line, event.rolls), *struck.get(event.n, ())]


def _size(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _steps(
    events: Sequence[HookEvent], struck: Mapping[int, list[str]], notice: list[str]
) -> Iterator[tuple[str, int, int]]:
    """Each line, with the last whole event and the lines of the next that are sent once it is.

    A notice counts as part of the last event, so that a restart cannot lose it.
    """
    for event in events:
        lines = _lines(event, struck) + (notice if event is events[-1] else [])
        for count, line in enumerate(lines, 1):
            yield (line, event.n, 0) if count == len(lines) else (line, event.n - 1, count)


def _user(hook: Subscription, seat: Seat) -> str | None:
    """The Discord user to ping for this seat."""
    return hook.mentions.get(seat.number) or hook.member_mentions.get(seat.player or "")


def _is_new(hook: Subscription, access: FeedAccess, seat: int) -> bool:
    """Play has begun to wait for her, or has put another question to her, since the last message."""
    asked = set(access.questions.get(seat, ())).difference(hook.questions.get(seat, ()))
    return bool(asked) or not reaches(hook.awaited, seat)


def _notice(hook: Subscription, seats: Sequence[Seat]) -> str:
    names = (inline(seat.name) + (f" <@{user}>" if (user := _user(hook, seat)) else "") for seat in seats)
    return f"**Your turn:** {', '.join(names)}"


def endpoint(url: str) -> str:
    """Without `wait`, Discord does not say when it drops a message. Old versions count in milliseconds."""
    parts = urlsplit(url)
    # A relay on another host may know only the path that it gave out.
    path = _API_VERSION.sub("/api/v10", parts.path, count=1) if is_discord(url) else parts.path
    return parts._replace(path=path, query=urlencode(dict(parse_qsl(parts.query), wait="true"))).geturl()


def request(url: str, content: str, pinged: Sequence[str], site: str) -> Request:
    mentions = {"parse": [], "users": pinged} if pinged else {"parse": []}
    body = json.encode({"content": content, "allowed_mentions": mentions, "flags": SUPPRESS_EMBEDS})
    return Request(endpoint(url), {"User-Agent": f"DiscordBot ({site}, 1) Vespers"}, body)


async def pack(hook: Subscription, events: Sequence[HookEvent], access: FeedAccess, site: str) -> Message:
    struck = await _struck_lines(access, events)
    up_to_date = not hook.repeating and events[-1].n == access.head.position.n(hook.feed)
    awaited = access.awaited if up_to_date else None
    newly = [seat for seat in awaited or () if hook.turn_notices and _is_new(hook, access, seat.number)]
    steps = list(_steps(events, struck, [_notice(hook, newly)] if newly else []))
    # If only a notice was left to send and it no longer holds, the line before it is sent again.
    steps = steps[min(hook.lines_sent, len(_lines(events[0], struck)), len(steps) - 1) :]
    # A campaign's tables share one channel.
    heading = f"-# {inline(access.name)}\n" if hook.parent else ""
    content, taken = heading + steps[0][0], 1
    while taken < len(steps) and _size(longer := f"{content}\n{steps[taken][0]}") <= MAX_CONTENT:
        content, taken = longer, taken + 1
    _, done_n, lines_sent = steps[taken - 1]
    whole = taken == len(steps)
    pinged = sorted({user for seat in newly if whole and (user := _user(hook, seat))})
    return Message(
        request=request(hook.url, content, pinged, site),
        first_n=events[0].n,
        last_n=done_n + bool(lines_sent),
        done_n=done_n,
        lines_sent=lines_sent,
        awaited=only(*(seat.number for seat in awaited)) if whole and awaited is not None else hook.awaited,
        questions=access.questions if whole and awaited is not None else hook.questions,
    )


def _refusal(answer: Answer) -> _Refusal:
    with suppress(ValueError, RecursionError):
        return json.decode(answer.body, type=_Refusal)
    return _Refusal()


def _reason(status: int, refusal: _Refusal) -> str:
    """Discord's own words, and what to do about them."""
    said = _BLANKS.sub(" ", refusal.message).strip()[:MAX_REASON]
    reason = f"Discord answered {status}" + (f": “{said}” (code {refusal.code})." if said else ".")
    if refusal.code == FORUM_NEEDS_THREAD:
        return f"{reason} Make the webhook again with ?thread_id=… at the end of its URL."
    return f"{reason} The webhook is deleted or wrong." if status in (401, 404) else reason


def judge(answer: Answer, now: int) -> Verdict:
    verdict, status = messages.judge(answer, now), answer.status
    if status == 429:
        # The header is rounded up, and a relay may pass on an old version's body, in milliseconds.
        asked = (verdict.wait_ms, wait_ms(_refusal(answer).retry_after))
        return replace(verdict, wait_ms=min(filter(None, asked), default=0))
    if status in (400, 401, 403, 404):
        refusal = _refusal(answer)
        # Cloudflare answers with that code, or with a page.
        if status == 403 and (refusal.code == CLOUDFLARE or "html" in answer.headers.get("content-type", "")):
            return replace(verdict, error="Cloudflare, in front of Discord, is blocking this server for now.")
        if refusal.code not in CONTENT_FILTERS:
            return Verdict(error=_reason(status, refusal), final=True)
        # A filter would refuse it for ever, and hold up all that follows.
        error = f"{_reason(status, refusal)} The event that it refuses is left out."
        verdict = Verdict(error=error, move_on=True, filtered=True)
    if answer.headers.get("x-ratelimit-remaining") == "0":
        return replace(verdict, wait_ms=wait_ms(answer.headers.get("x-ratelimit-reset-after")))
    return verdict
