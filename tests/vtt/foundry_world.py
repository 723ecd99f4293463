"""Foundry's server, as far as the module needs it: its files, a chat log, user flags and a shared socket."""

import io
import json
import re
import shutil
import threading
import zipfile
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlencode

from tests.support.other_origin import Files
from tests.support.servers import eventually

STAND_IN = Path(__file__).with_name("foundry_stand_in.html")


class FoundryFiles(Files):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        answer = getattr(self.server.world, f"_{self.path.removeprefix('/world/')}")(**request)
        with suppress(ConnectionError):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(answer).encode())

    def end_headers(self):
        self.send_header("Cache-Control", "no-store")
        super().end_headers()


class World:
    """`collisions` are messages that it refused for a known id, which shows a failed election."""

    def __init__(self, origin, folder):
        self.origin, self.folder = origin, folder
        self.messages, self.options, self.collisions, self.flags, self.broadcast = [], [], [], [], []
        self._changed = threading.Condition()
        shutil.copy(STAND_IN, folder / "index.html")

    def install(self, packed):
        shutil.rmtree(self.folder / "vespers", ignore_errors=True)
        zipfile.ZipFile(io.BytesIO(packed)).extractall(self.folder / "vespers")

    def address(self, user, gm=False, generation=13):
        return f"{self.origin}/?{urlencode({'user': user, 'gm': gm, 'generation': generation})}"

    def _join(self, tab):
        with self._changed:
            return {"messages": list(self.messages), "heard": len(self.broadcast)}

    def _emit(self, tab, channel, data):
        with self._changed:
            self.broadcast.append({"from": tab, "channel": channel, "data": data})
            self._changed.notify_all()
        return {}

    def _hear(self, tab, heard):
        with self._changed:
            self._changed.wait_for(lambda: len(self.broadcast) > heard, 2)
            return self.broadcast[heard:]

    def _create(self, tab, message, options):
        with self._changed:
            if not re.fullmatch(r"[A-Za-z0-9]{16}", message["_id"]):
                return None
            if any(known["_id"] == message["_id"] for known in self.messages):
                return self.collisions.append(message)
            self.messages.append(message)
            self.options.append(options)
            return self._emit(None, "created", message)

    def _flag(self, tab, **flag):
        self.flags.append(flag)
        return {}

    def posted(self):
        return [message["flags"]["vespers"]["public_n"] for message in self.messages]

    def has_posted(self, public):
        """Waits for the last of these events, and checks that chat has each of them once, in order."""
        eventually(lambda: public[-1]["public_n"] in self.posted())
        assert self.posted() == [event["public_n"] for event in public]

    def shared(self):
        """All that Foundry has sent to every player."""
        return json.dumps([self.flags, self.broadcast], ensure_ascii=False)
