"""A notification as each kind of receiver takes it, and what that receiver's answers mean."""

import hashlib
from base64 import b64encode, urlsafe_b64encode

from msgspec import Struct, json

from domain.kernel.clock import Timestamp, timestamp
from infra.outgoing.sender import Answer
from infra.postgres.channels import Channel, Kind, Sending
from services.app import App
from services.deliveries import discord, messages, standard
from services.deliveries.messages import Request, Verdict
from services.notifications import web_push
from services.notifications.wording import MOST_LISTED, Notification, and_more

# The longest that Google's service keeps a push for a device that is off.
PUSH_SECONDS = 28 * 24 * 3600

_ENDED = "The browser's subscription has ended. Turn notices on again on that device."
_REFUSED_KEY = "The push service refuses this server's key. Turn notices on again on that device."
_NEEDS_LOGIN = "The ntfy server wants a login for this topic. Put it in the URL, as user:password@."
_FINAL: dict[Kind, dict[int | None, str]] = {
    "push": {401: _REFUSED_KEY, 403: _REFUSED_KEY, 404: _ENDED, 410: _ENDED},
    "ntfy": {401: _NEEDS_LOGIN, 403: _NEEDS_LOGIN, 404: "There is no ntfy topic at this URL."},
}


class NoticePayload(Struct, frozen=True):
    """What a `webhook` channel is sent."""

    type: str
    timestamp: Timestamp
    data: Notification


async def _push(app: App, channel: Channel, told: Notification, now: int) -> Request:
    assert channel.p256dh and channel.auth
    key = await web_push.server_key(app.database)
    contact = web_push.contact(app.settings.push_contact, app.settings.public_url or channel.site)
    # The push service sees the topic, and must not learn from it who shares a table.
    topic = hashlib.sha256(f"{channel.auth} {told.tag}".encode()).digest()[:24]
    headers = {
        "Authorization": web_push.authorization(key, channel.url, contact, now),
        "Content-Encoding": "aes128gcm",
        "Content-Type": "application/octet-stream",
        "TTL": str(PUSH_SECONDS),
        "Topic": urlsafe_b64encode(topic).decode(),
        "Urgency": "high",
        "User-Agent": "Vespers",
    }
    payload = json.encode({"title": told.title, "body": told.body, "url": told.url, "tag": told.tag})
    return Request(channel.url, headers, web_push.encrypted(payload, channel.p256dh, channel.auth))


def _ntfy(channel: Channel, told: Notification) -> Request:
    headers = {
        "Content-Type": "text/plain; charset=utf-8",
        # Always encoded (RFC 2047), so that no name is taken for an encoding or a header.
        "Title": f"=?UTF-8?B?{b64encode(told.title.encode()).decode()}?=",
        "Click": told.url,
        "Priority": "4" if any("deadline" in one.reasons for one in told.tables) else "3",
        "User-Agent": "Vespers",
    }
    return Request(channel.url, headers, told.body.encode())


def _discord(channel: Channel, told: Notification, site: str) -> Request:
    listed = [(one.name, one.text, one.url) for one in told.tables[:MOST_LISTED]]
    lines = [
        f"**{discord.inline(name)}**: {text} <{url}>"
        for name, text, url in listed or [(told.title, told.body, told.url)]
    ]
    pinged = [channel.discord_user] if channel.discord_user else []
    content = "\n".join([*(f"<@{user}>" for user in pinged), *lines, *and_more(told.tables)])
    return discord.request(channel.url, content, pinged, site)


async def pack(
    app: App, channel: Channel, sending: Sending, told: Notification, site: str, now: int
) -> Request:
    match channel.kind:
        case "push":
            return await _push(app, channel, told, now)
        case "ntfy":
            return _ntfy(channel, told)
        case "discord":
            return _discord(channel, told, site)
        case "webhook":
            type_ = f"channel.{channel.errand}" if channel.errand else "notice"
            body = json.encode(NoticePayload(type_, timestamp(sending.at), told))
            return standard.request(channel.url, sending.id, body, [channel.secret], now)


def judge(kind: Kind, answer: Answer, now: int) -> Verdict:
    if reason := _FINAL.get(kind, {}).get(answer.status):
        return Verdict(error=f"The receiver answered {answer.status}. {reason}", final=True)
    return (discord.judge if kind == "discord" else messages.judge)(answer, now)
