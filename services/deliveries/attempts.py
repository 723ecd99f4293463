"""One attempt: what is next for a webhook, and where an answer leaves it."""

import random

from msgspec.structs import replace

from infra.clock import now
from infra.outgoing.sender import Answer
from infra.postgres.webhooks import Attempt, Subscription
from services.app import App
from services.deliveries import branches, discord, messages, standard
from services.deliveries.access import may_send
from services.deliveries.messages import Message, Verdict

SHORTEST_WAIT_MS = 1000
LONGEST_WAIT_MS = 3600 * 1000
GIVE_UP_DAYS = 3


def is_due(hook: Subscription) -> bool:
    return hook.pending > 0 and hook.disabled is None and hook.not_before <= now()


async def next_message(app: App, hook: Subscription) -> Message | None:
    """None if the webhook has just ended with its owner's access, or stopped with its token."""
    access = await may_send(app, hook)
    if access is None:
        return None
    after, until = (hook.again_after, hook.again_until) if hook.repeating else (hook.cursor, hook.head)
    most = discord.EVENTS_PER_MESSAGE if hook.format == "discord" and after >= hook.singly_until else 1
    events = await access.events(hook, after, min(until - after, most))
    await branches.follow_opened(app, hook, events)
    if hook.format == "discord":
        return await discord.pack(hook, events, access, app.settings.public_url or "http://localhost")
    return standard.pack(hook, events[0], now())


def backoff_ms(failing_ms: int) -> int:
    """Half as long as the failure has lasted, so waits grow exponentially; jitter keeps webhooks apart."""
    return round(min(max(failing_ms / 2, SHORTEST_WAIT_MS), LONGEST_WAIT_MS) * random.uniform(0.8, 1))


def after_failure(verdict: Verdict, failing_ms: int) -> tuple[str | None, int]:
    """Why nothing more is to be sent, if that is so, and how long to wait."""
    disabled = verdict.error if verdict.final else None
    if failing_ms >= GIVE_UP_DAYS * 24 * 3600 * 1000:
        disabled = f"Every attempt has failed for {GIVE_UP_DAYS} days. {verdict.error}"
    return disabled, max(verdict.wait_ms, backoff_ms(failing_ms))


def outcome(
    hook: Subscription, sent: Message, answer: Answer, began: int, ended: int
) -> tuple[Subscription, Attempt]:
    verdict = (discord.judge if hook.format == "discord" else messages.judge)(answer, ended)
    attempt = Attempt(
        number=hook.attempts + 1,
        at=began,
        first_n=sent.first_n,
        last_n=sent.last_n,
        status=answer.status,
        error=verdict.error,
        milliseconds=ended - began,
    )
    if verdict.filtered and sent.last_n > sent.first_n:
        # One player's word must not cost the events that shared its message.
        hook = replace(hook, singly_until=sent.last_n, failing_since=None)
        return replace(hook, not_before=ended + verdict.wait_ms), attempt
    if verdict.move_on:
        if sent.done_n >= hook.singly_until:
            hook = replace(hook, singly_until=0)
        hook = replace(hook, again_after=sent.done_n) if hook.repeating else replace(hook, cursor=sent.done_n)
        hook = replace(hook, lines_sent=sent.lines_sent, awaited=sent.awaited, questions=sent.questions)
        hook = replace(hook, failing_since=None)
        return replace(hook, not_before=ended + verdict.wait_ms), attempt
    since = began if hook.failing_since is None else hook.failing_since
    disabled, wait = after_failure(verdict, ended - since)
    return replace(hook, failing_since=since, disabled=disabled, not_before=ended + wait), attempt
