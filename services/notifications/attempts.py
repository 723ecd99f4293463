"""One attempt for a channel: what is next for it, and where an answer leaves it."""

from msgspec import Struct
from msgspec.structs import replace

from infra import ids
from infra.clock import now
from infra.outgoing.sender import Answer
from infra.postgres import channel_outbox
from infra.postgres.channels import Channel, Sending
from infra.postgres.leases import Lease
from services.app import App
from services.deliveries.attempts import after_failure
from services.deliveries.messages import Request
from services.notifications import kinds, wording
from services.notifications.reviews import Pending

# Notifications can be days apart, so two failures that far apart do not show that a channel is dead.
FAILURES_TO_GIVE_UP = 12


class Attempt(Struct, frozen=True):
    """A message about the channel itself has nothing `pending`."""

    channel: Channel
    request: Request
    pending: Pending | None


async def prepare(app: App, lease: Lease, channel: Channel) -> Attempt | None:
    """The message's id is stored before it is sent, so that after a crash it goes again as the same one."""
    site = channel.site if channel.kind == "push" else (app.settings.public_url or channel.site).rstrip("/")
    if channel.errand:
        once, told = Sending(ids.new_id("msg"), now(), {}), wording.about_channel(channel.errand, site)
        return Attempt(channel, await kinds.pack(app, channel, once, told, site, now()), None)
    pending = await Pending.of(app, channel, now())
    sending = pending.message()
    after = replace(channel, sending=sending)
    if (
        not await channel_outbox.record(app.database, lease, channel, after, pending.outboxes())
        or not sending
    ):
        return None
    told = wording.about_play(sending.id, pending.news(sending), site, now())
    return Attempt(after, await kinds.pack(app, channel, sending, told, site, now()), pending)


def outcome(channel: Channel, answer: Answer, ended: int) -> Channel:
    """`sending` is cleared once it is not to be sent again. An errand is tried only once."""
    verdict, errand = kinds.judge(channel.kind, answer, ended), channel.errand
    channel = replace(channel, errand=None, last_error=verdict.error, not_before=ended + verdict.wait_ms)
    if verdict.move_on:
        sent_at = channel.last_sent_at if verdict.error else ended
        sending = channel.sending if errand else None
        return replace(channel, sending=sending, last_sent_at=sent_at, failing_since=None, failures=0)
    if errand:
        return replace(channel, disabled=channel.disabled or (verdict.error if verdict.final else None))
    failures = channel.failures + 1
    since = ended if channel.failing_since is None else channel.failing_since
    failing_ms = ended - since if failures >= FAILURES_TO_GIVE_UP else min(ended - since, 2000 << failures)
    disabled, wait_ms = after_failure(verdict, failing_ms)
    return replace(
        channel, failing_since=since, failures=failures, disabled=disabled, not_before=ended + wait_ms
    )


async def conclude(app: App, lease: Lease, attempt: Attempt, answer: Answer) -> None:
    before, pending = attempt.channel, attempt.pending
    after = outcome(before, answer, now())
    outboxes = (
        pending.outboxes(None if after.sending else before.sending, after.not_before) if pending else []
    )
    await channel_outbox.record(app.database, lease, before, after, outboxes)
