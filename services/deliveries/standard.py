"""The Standard Webhooks format: one signed request an event."""

import base64
import secrets
from collections.abc import Iterable
from datetime import UTC, datetime

from msgspec import Struct, json
from standardwebhooks.webhooks import Webhook

from domain.kernel.clock import Timestamp
from infra.postgres.webhooks import Subscription
from services.deliveries.access import HookEvent, feed_name_of
from services.deliveries.messages import Message, Request


class WebhookPayload(Struct, frozen=True):
    """What a receiver is sent."""

    type: str
    timestamp: Timestamp
    feed: str
    data: HookEvent


def new_secret() -> str:
    return f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"


def request(url: str, message_id: str, body: bytes, keys: Iterable[str | None], now: int) -> Request:
    at = datetime.fromtimestamp(now // 1000, UTC)
    headers = {
        "User-Agent": "Vespers",
        "webhook-id": message_id,
        "webhook-timestamp": str(now // 1000),
        "webhook-signature": " ".join(
            Webhook(key).sign(message_id, at, body.decode()) for key in keys if key
        ),
    }
    return Request(url, headers, body)


def pack(hook: Subscription, event: HookEvent, now: int) -> Message:
    body = json.encode(WebhookPayload(event.type, event.at, feed_name_of(hook), event))
    keys = (hook.secret, hook.old_secret if now < hook.old_secret_until else None)
    signed = request(hook.url, f"{hook.id}_{event.n}", body, keys, now)
    return Message(request=signed, first_n=event.n, last_n=event.n, done_n=event.n)
