"""A stand-in for one Discord webhook, which keeps to what Discord's reference says of it."""

import json
import math
import re
import time
from urllib.parse import parse_qs, urlsplit

NEEDS_THREAD = "Webhooks posted to forum channels must have a thread_name or thread_id"


class Channel:
    """Use it as a `Receiver`'s answer. It takes `limit` messages in `seconds`, and then answers 429."""

    def __init__(self, limit=1000, seconds=0.3, announces_limit=True, forum=False):
        self.limit, self.seconds, self.announces_limit = limit, seconds, announces_limit
        self.messages, self.refusals = [], []
        self.forum, self.deleted, self.behind_cloudflare = forum, False, False
        self._reset_at, self._left = 0, 0

    @property
    def text(self):
        return "\n".join(message["content"] for message in self.messages)

    def _refuse(self, status, headers=None, **body):
        self.refusals.append(status)
        return status, headers or {}, json.dumps(body).encode()

    def __call__(self, request):
        message, now = request.json, time.monotonic()
        address = urlsplit(request.path)
        query, version = parse_qs(address.query), re.match(r"/api/v(\d+)/", address.path)
        if self.behind_cloudflare or not request.headers["user-agent"].startswith("DiscordBot ("):
            return self._refuse(403, message="internal network error", code=40333)
        if self.deleted:
            return self._refuse(404, message="Unknown Webhook", code=10015)
        if self.forum and "thread_id" not in query:
            return self._refuse(400, message=NEEDS_THREAD, code=220001)
        if now >= self._reset_at:
            self._reset_at, self._left = now + self.seconds, self.limit
        wait = self._reset_at - now
        if not self._left:
            # An address without a version means version 6, which counts in milliseconds.
            unit = 1 if version and int(version[1]) >= 8 else 1000
            return self._refuse(429, {"Retry-After": math.ceil(wait)}, retry_after=wait * unit)
        self._left -= 1
        headers = (
            {"X-RateLimit-Remaining": self._left, "X-RateLimit-Reset-After": wait}
            if self.announces_limit
            else {}
        )
        content = message["content"]
        malformed = not content.strip() or len(content.encode("utf-16-le")) > 2 * 2000
        if malformed or "forbidden word" in content:
            if query.get("wait") != ["true"]:
                return 204
            return self._refuse(400, message="Refused", code=50035 if malformed else 200000)
        self.messages.append(message)
        return 200, headers, b"{}"
