"""Reading a request strictly: whatever is wrong with it is named before anything is done."""

import re
from collections.abc import Callable
from functools import cache
from itertools import accumulate
from typing import Any, TypeVar
from urllib.parse import parse_qsl

import litestar
from msgspec import DecodeError, Struct, ValidationError, convert, json
from msgspec.structs import replace

from api.http.field_errors import explained, invalid
from domain.kernel.numbers import read_number
from services.access import Grant
from services.app import App
from services.errors import Malformed, TooLarge
from services.limits import network_of

Q = TypeVar("Q", bound=Struct)

MAX_DEPTH = 32

_NUL_ESCAPE = re.compile(rb"(?<!\\)(?:\\\\)*\\u0000")
_NO_BRACKETS = bytes(byte for byte in range(256) if byte not in b"[]{}")
_is_host = re.compile(r"([A-Za-z0-9._-]{1,253}|\[[0-9A-Fa-f:.]{2,45}\])(:[0-9]{1,5})?").fullmatch
_decoder_of = cache(
    lambda handler: json.Decoder(handler.opt.get("accepts") or handler.parsed_data_field.annotation)
)


class Request(litestar.Request[Any, Any, Any]):
    scope: Any
    # The route's `Access` guard sets these.
    services: App
    token: str | None = None
    grant: Grant | None = None
    _whole: bytes | None = None

    @property
    def address(self) -> str:
        """As limits count it: an IPv6 address stands for its whole /64."""
        return network_of(client[0]) if (client := self.scope["client"]) else "local"

    @property
    def who(self) -> str:
        """Whose limits this request counts against."""
        return self.grant.holder if self.grant else self.address

    @property
    def public_url(self) -> str:
        """The address at which others reach this server, without a trailing slash."""
        if configured := self.services.settings.public_url:
            return configured.rstrip("/")
        if not _is_host(host := self.header("Host") or ""):
            raise Malformed("malformed", "The Host header is not a host name with an optional port.")
        return f"{self.scope['scheme']}://{host}"

    def header(self, name: str, *, is_list: bool = False) -> str | None:
        """A list may come on several lines. litestar's `headers` is too slow for the lean routes."""
        found: bytes | None = (last := self.scope["last_headers"]).get(wanted := name.lower().encode())
        if found is not None and len(last) < len(self.scope["headers"]):
            values = dict.fromkeys(value for given, value in self.scope["headers"] if given == wanted)
            if len(values) > 1 and not is_list:
                raise Malformed("malformed", f"The {name} header is given twice, with different values.")
            found = b",".join(values)
        return None if found is None else found.decode("latin-1")

    def query(self, shape: type[Q]) -> Q:
        try:
            text = self.scope["query_string"].decode()
            pairs = parse_qsl(text, keep_blank_values=True, errors="strict", max_num_fields=50)
            if len(dict(pairs)) < len(pairs):
                raise Malformed("malformed", "A query parameter is given twice.")
            # Lax conversion reads the word "null" as a missing value; in a query it is only a word.
            convert(words := {name: value for name, value in pairs if value.lower() == "null"}, shape)
            return replace(convert(dict(pairs), shape, strict=False), **words)
        except ValueError as error:
            raise invalid("malformed", f"The query is not valid: {explained(error)}", error) from error

    async def body(self) -> bytes:
        """An empty one reads as a space, or litestar would not call `json`."""
        if self._whole is None:
            chunks: list[bytes] = []
            await self.read_body(chunks.append)
            self._whole = b"".join(chunks) or b" "
        return self._whole

    async def read_body(self, take: Callable[[bytes], object]) -> None:
        """Every body is read here, a piece at a time.

        The client decides how long that takes, so she holds no place meanwhile, and is checked again after.
        """
        scope = self.scope
        had_place = scope["under_way"].leave(scope)
        most = self.route_handler.resolve_request_max_body_size() or 0
        size, received = int(self.header("Content-Length") or 0), 0
        while size <= most and received <= most:
            if (message := await self.receive())["type"] != "http.request":
                raise Malformed("malformed", "The connection closed before the body was complete.")
            take(message["body"])
            if (received := received + len(message["body"])) <= most and not message["more_body"]:
                await scope["services"].players.confirm(self.grant)
                if had_place:
                    scope["under_way"].enter(scope)
                return
        raise TooLarge("too-large", f"The body is larger than this route's limit of {most} bytes.")

    async def json(self) -> Any:
        """litestar calls this for a handler's `data`."""
        return decode_body(await self.body(), _decoder_of(self.route_handler))


def require_shallow(body: bytes, what: str = "body") -> None:
    if body.count(b"[") + body.count(b"{") > MAX_DEPTH:
        unescaped = body.replace(b"\\\\", b"").replace(b'\\"', b"")
        brackets = b"".join(unescaped.split(b'"')[::2]).translate(None, _NO_BRACKETS)
        if any(depth > MAX_DEPTH for depth in accumulate(1 if b in b"[{" else -1 for b in brackets)):
            raise Malformed("too-deep", f"The {what} is nested more than {MAX_DEPTH} levels deep.")


def decode_body(body: bytes, decoder: json.Decoder[Any]) -> Any:
    require_shallow(body)
    if b"\\u0000" in body and _NUL_ESCAPE.search(body):
        raise Malformed("malformed", "Text cannot contain the NUL character (\\u0000).")
    try:
        try:
            return decoder.decode(body)
        except ValidationError as error:
            if "got `float`" not in str(error):
                raise
        # To JSON Schema, and to languages with one kind of number, 2.0 is an integer.
        whole = json.Decoder(float_hook=read_number).decode(body)
        return decoder.decode(json.encode(whole))
    except ValidationError as error:
        raise invalid("invalid-body", f"The body is not valid: {explained(error)}", error) from error
    except UnicodeDecodeError as error:
        raise Malformed("malformed", "The body is not UTF-8.") from error
    except DecodeError as error:
        cause = "it is empty" if not body.strip() else explained(error)
        raise Malformed("malformed", f"The body is not valid JSON: {cause}") from error
