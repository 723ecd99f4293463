"""Stand-ins for the four kinds of notice receiver. Each keeps to what its service's documents say of it."""

import json
import os
import re
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode
from email.header import decode_header, make_header

import http_ece
from cryptography.hazmat.primitives.asymmetric import ec, utils
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from tests.support.client import ok
from tests.support.receiver import Receiver
from tests.support.servers import eventually
from tests.webhooks.discord_channel import Channel


def b64(data):
    return urlsafe_b64encode(data).decode().rstrip("=")


def unb64(text):
    return urlsafe_b64decode(text + "==")


class Inbox(Receiver):
    """`notices` are what its owner was shown. While `refusal` is set, it is the answer to everything."""

    path = "/hook"

    def __init__(self, **options):
        self.notices, self.refusal = [], None
        super().__init__(lambda request: self.refusal or self.take(request), **options)
        self.url = f"http://127.0.0.1:{self.port}{self.path}"

    def fields(self, player):
        return {}

    def add(self, player, after_seconds=0, **extra):
        body = {"kind": self.kind, "url": self.url, "after_seconds": after_seconds, **self.fields(player)}
        self.channel = ok(player.post("/v1/me/channels", body | extra))
        self.route = f"/v1/me/channels/{self.channel['id']}"
        return self

    @property
    def said(self):
        return [notice["body"] for notice in self.notices]

    def hears(self, words):
        """Waits until the latest notice has these words, and returns it."""
        return eventually(lambda: self.notices and words in self.notices[-1]["body"] and self.notices[-1], 30)


class Program(Inbox):
    """Verifies the signature, and takes each id once, as Standard Webhooks asks."""

    kind = "webhook"

    def take(self, request):
        message, id_ = request.verified(self.channel["secret"]), request.headers["webhook-id"]
        if all(notice["id"] != id_ for notice in self.notices):
            self.notices.append({**message["data"], "id": id_, "type": message["type"]})
        return 204


class Ntfy(Inbox):
    """The public server allows `burst` messages at once, and then one each `seconds`."""

    kind, path = "ntfy", "/a-topic"

    def __init__(self, burst=60, seconds=5, **options):
        super().__init__(**options)
        self.burst, self.seconds, self._left, self._at = burst, seconds, burst, time.time()

    def take(self, request):
        self._left = min(self.burst, self._left + (request.at - self._at) / self.seconds)
        self._at = request.at
        if self._left < 1 or len(self.notices) >= 250:
            return 429
        self._left -= 1
        if not re.fullmatch(r"/[-_A-Za-z0-9]{1,64}", request.path):
            return 404
        if len(request.body) > 4096 or not request.headers["title"].isascii():
            return 400
        title = str(make_header(decode_header(request.headers["title"])))
        self.notices.append({"title": title, "body": request.body.decode(), "url": request.headers["click"]})
        return 200


class Discord(Inbox):
    kind, path = "discord", "/api/v10/webhooks/1/token"

    def __init__(self, **options):
        super().__init__(**options)
        self.discord = Channel(limit=5)

    def take(self, request):
        answer = self.discord(request)
        if answer[0] == 200:
            self.notices.append({**request.json, "body": request.json["content"]})
        return answer


class Push(Inbox):
    """A push service (RFC 8030 and 8292, with Apple's stricter rules), and the browser behind it."""

    kind, path = "push", "/push/a-subscription"

    def __init__(self, **options):
        super().__init__(**options)
        self._key, self._auth = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        point = self._key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        self.keys = {"p256dh": b64(point), "auth": b64(self._auth)}

    def fields(self, player):
        self.server_key = ok(player.get("/v1/push-key"))["public_key"]
        return {"keys": self.keys}

    def _is_from_the_server(self, request):
        token, key = re.fullmatch(r"vapid t=(\S+), ?k=(\S+)", request.headers["authorization"]).groups()
        signed, _, signature = token.rpartition(".")
        r, s = (int.from_bytes(half) for half in (unb64(signature)[:32], unb64(signature)[32:]))
        public = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), unb64(key))
        public.verify(utils.encode_dss_signature(r, s), signed.encode(), ec.ECDSA(SHA256()))
        claims = json.loads(unb64(signed.partition(".")[2]))
        return (
            key == self.server_key
            and claims["aud"] == f"http://127.0.0.1:{self.port}"
            and 0 < claims["exp"] - request.at <= 24 * 3600
            and re.fullmatch(r"(mailto:.+@|https://)(?!localhost)[\w-]+(\.[\w-]+)*\.[a-z]+", claims["sub"])
        )

    def take(self, request):
        headers = request.headers
        if not self._is_from_the_server(request):
            return 403
        if len(request.body) > 4096:
            return 413
        if not (
            headers["ttl"].isdigit()
            and headers["content-encoding"] == "aes128gcm"
            and headers["urgency"] in ("very-low", "low", "normal", "high")
            and re.fullmatch(r"[-_A-Za-z0-9]{1,32}", headers["topic"])
        ):
            return 400
        payload = http_ece.decrypt(request.body, private_key=self._key, auth_secret=self._auth)
        self.notices.append(json.loads(payload))
        return 201


KINDS = [Push, Ntfy, Discord, Program]


def settle(deployment, *players):
    """Waits until all that is due for these players has been looked at and delivered."""
    among = ", ".join(f"'{player.id}'" for player in players)
    busy = f"""SELECT count(*) FROM channel_outboxes
        WHERE player IN ({among}) AND due_at <= extract(epoch FROM now()) * 1000"""
    eventually(lambda: deployment.sql(busy) == "0", 30)
