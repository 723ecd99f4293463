"""The Standard Webhooks format: one signed request an event."""

import base64
import secrets
from datetime import UTC, datetime

from msgspec import Struct, json
from standardwebhooks.webhooks import Webhook

from domain.kernel.clock import Timestamp
from infra.postgres.webhooks import Subscription
from services.deliveries.access import HookEvent, feed_name_of
from services.deliveries.messages import Message


class WebhookPayload(Struct, frozen=True):
    """What a receiver is sent."""

    type: str
    timestamp: Timestamp
    feed: str
    data: HookEvent


def new_secret() -> str:
    return f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"


def pack(hook: Subscription, event: HookEvent, now: int) -> Message:
    body = json.encode(WebhookPayload(event.type, event.at, feed_name_of(hook), event))
    message_id, seconds = f"{hook.id}_{event.n}", now // 1000
    signatures = [
        Webhook(secret).sign(message_id, datetime.fromtimestamp(seconds, UTC), body.decode())
        for secret in (hook.secret, hook.old_secret if now < hook.old_secret_until else None)
        if secret
    ]
    headers = {
        "User-Agent": "Vespers",
        "webhook-id": message_id,
        "webhook-timestamp": str(seconds),
        "webhook-signature": " ".join(signatures),
    }
    return Message(url=hook.url, headers=headers, body=body, first_n=event.n, last_n=event.n, done_n=event.n)
