"""Settings come from `VESPERS_*` variables; docs/settings.md describes each."""

import os
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, ValidationError, convert
from msgspec.structs import fields

from infra.errors import SetupError
from infra.origins import framing_origins
from infra.outgoing.guard import read_networks

Positive = Annotated[int, Meta(ge=1)]


class Settings(Struct, frozen=True, kw_only=True):
    database_url: str
    redis_url: str
    host: str = "127.0.0.1"
    database_connections: Annotated[int, Meta(ge=2)] = 10
    database_seconds: Annotated[int, Meta(ge=2, le=3600)] = 10
    cached_tables: Positive = 2000
    lobby_seconds: Positive = 7 * 24 * 3600
    trusted_proxies: str = "127.0.0.1"
    public_url: str | None = None
    cors_origins: str = ""
    frame_origins: str = ""
    registration: Literal["open", "invite"] = "open"
    webhook_allowed_networks: str = ""
    push_contact: Annotated[str, Meta(pattern=r"^(mailto:|https://)[!-~]+\Z")] | None = None
    metrics_token: str | None = None
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    rate_limit: Literal["on", "off"] = "on"
    request_limit: Positive = 1000
    signup_limit: Positive = 120
    chat_limit: Positive = 5000
    stream_limit: Positive = 50
    table_limit: Positive = 100

    @property
    def limited(self) -> bool:
        return self.rate_limit == "on"

    @property
    def framers(self) -> list[str]:
        return framing_origins(self.frame_origins, self.cors_origins)


def read_settings(**given: Any) -> Settings:
    """`given` stands in for variables that are not set."""
    values = dict(given)
    for field in fields(Settings):
        variable = f"VESPERS_{field.name.upper()}"
        if text := os.environ.get(variable):
            try:
                values[field.name] = convert(text, field.type, strict=False)
            except ValidationError as error:
                raise SetupError(f"{variable} cannot be “{text}”: {error}.") from error
        elif field.required and field.name not in given:
            raise SetupError(f"{variable} is not set. Set it, or let `vespers up` bring its own servers.")
    settings = Settings(**values)
    read_networks(settings.webhook_allowed_networks)
    framing_origins(settings.frame_origins, settings.cors_origins)
    return settings
