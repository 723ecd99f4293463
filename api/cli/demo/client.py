"""The little of an HTTP client that a demo needs. Whatever goes wrong becomes one line."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

import click
import httpx

from api.cli.terminal import printable

Json: TypeAlias = dict[str, Any]

_TIMEOUT_SECONDS = 60


class Client:
    """Requests made as one player or, without a token, as nobody."""

    def __init__(self, http: httpx.Client, token: str | None = None) -> None:
        self._http = http
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}

    def new_player(self, name: str) -> "Client":
        return Client(self._http, self.post("/v1/players", {"name": name})["token"])

    def get(self, path: str, **query: int | str) -> Json:
        return self._read(self._http.get(path, params=query, headers=self._headers))

    def post(self, path: str, body: Json) -> Json:
        return self._read(self._http.post(path, json=body, headers=self._headers))

    @staticmethod
    def _read(response: httpx.Response) -> Json:
        answered = f"{response.request.method} {response.url.path} was answered with {response.status_code}"
        try:
            body = response.json()
        except ValueError:
            body = None
        if not isinstance(body, dict):
            raise click.ClickException(f"{answered} and no JSON object. Is that a Vespers server?")
        if not response.is_success:
            raise click.ClickException(printable(f"{answered}: {body.get('detail', response.reason_phrase)}"))
        return body


@contextmanager
def connected(url: str) -> Iterator[Client]:
    try:
        with httpx.Client(base_url=url, timeout=_TIMEOUT_SECONDS) as http:
            yield Client(http)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise click.ClickException(printable(f"Cannot reach {url}: {error}")) from error
