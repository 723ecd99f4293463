"""Other ways in than a password: a link for another device, a recovery code and the operator's reset link."""

from typing import Annotated

from litestar import delete, post
from litestar.params import JSONBody
from msgspec import Meta, Struct

from api.http.access import Access
from api.http.parameters import Caller, Services
from api.http.request import Request
from api.routes.accounts import Login, NewPassword, SessionLabel
from api.routes.players import Registered, device_of
from domain.kernel.clock import Timestamp, timestamp
from domain.kernel.messages import Input, Line, Token
from services.accounts import codes, device_links, recovery
from services.accounts.codes import CodeKind, Presented

_EXAMPLE = "7Q2M-X4KD-90RT-BV6H-3NCE-W8JA"

Code = Annotated[
    Line,
    Meta(description="A recovery code, or what follows `#/enter/` in a link. Case and dashes do not matter."),
]
RecoveryCode = Annotated[
    str, Meta(description="Sets a new password, once. Shown only now: the server keeps a hash of it.")
]
RetryKey = Annotated[
    Annotated[Token, Meta(min_length=16)] | None,
    Meta(
        description="A random secret of your own. If the reply is lost, the code works again with the same "
        "key for an hour, and the lost token ends."
    ),
]


class DeviceLink(Struct):
    """Whoever holds it can sign in as you, once. It is shown only now."""

    url: str
    code: Annotated[str, Meta(description="The end of `url`, which can also be typed.")]
    expires_at: Timestamp


class RecoveryCodeRequest(Input, frozen=True):
    """The account's present password."""

    password: Token


class NewRecoveryCode(Struct):
    """The account's only recovery code from now on."""

    recovery_code: RecoveryCode
    created_at: Timestamp


class CodeToPreview(Input, frozen=True):
    """A code of any kind."""

    code: Code
    retry_key: RetryKey = None


class CodePreview(Struct):
    """Whose account a code opens."""

    kind: CodeKind
    player: str
    name: str
    login: Annotated[str | None, Meta(description="Null for a guest.")]
    expires_at: Timestamp | None


class NewDeviceSession(Input, frozen=True):
    """A device link's code."""

    code: Code
    retry_key: RetryKey = None
    label: SessionLabel = None


class NewRecovery(Input, frozen=True):
    """A recovery code or a reset link's code, and the new password."""

    code: Code
    password: NewPassword
    login: Annotated[
        Login | None, Meta(description="A guest must choose one, and a reset link may change it.")
    ] = None
    retry_key: RetryKey = None
    label: SessionLabel = None


class Recovered(Registered):
    """A player with her only token, her login and her next recovery code."""

    login: str
    recovery_code: RecoveryCode


@post("/v1/me/device-link", operation_id="makeDeviceLink", guards=[Access()])
async def make_device_link(app: Services, request: Request, grant: Caller) -> DeviceLink:
    """Make a link for another device

    It works once, within ten minutes, and only while this session lasts. It replaces the session's last.
    """
    base = request.public_url
    row, code = await device_links.make(app, grant)
    return DeviceLink(codes.link(base, code), code, timestamp(row.expires_at or 0))


@delete("/v1/me/device-link", operation_id="withdrawDeviceLink", guards=[Access()])
async def withdraw_device_link(app: Services, grant: Caller) -> None:
    """Withdraw this session's link

    A device that has already used it stays signed in, until you revoke its token.
    """
    await device_links.withdraw(app, grant)


@post(
    "/v1/me/recovery-code",
    operation_id="makeRecoveryCode",
    guards=[Access()],
    errors=(409,),
    example=RecoveryCodeRequest("seven psalms at dusk"),
)
async def make_recovery_code(
    app: Services, request: Request, grant: Caller, data: JSONBody[RecoveryCodeRequest]
) -> NewRecoveryCode:
    """Make a recovery code

    It replaces the one that you had, and lasts until it is used or your password changes.
    """
    row, code = await recovery.make_code(app, grant, request.address, data.password)
    return NewRecoveryCode(code, timestamp(row.created_at))


@post(
    "/v1/code-previews",
    operation_id="previewCode",
    guards=[Access(token="ignored")],
    status_code=200,
    errors=(403,),
    example=CodeToPreview(_EXAMPLE),
)
async def preview_code(app: Services, request: Request, data: JSONBody[CodeToPreview]) -> CodePreview:
    """Ask whose account a code opens

    This does not use it up. Failures are limited as those of signing in are.
    """
    row, account = await codes.look_up(app, request.address, Presented(data.code, data.retry_key))
    expires_at = None if row.expires_at is None else timestamp(row.expires_at)
    return CodePreview(row.kind, account.id, account.name, account.login, expires_at)


@post(
    "/v1/device-sessions",
    operation_id="useDeviceLink",
    guards=[Access(token="ignored")],
    errors=(403, 409),
    example=NewDeviceSession(_EXAMPLE),
)
async def use_device_link(app: Services, request: Request, data: JSONBody[NewDeviceSession]) -> Registered:
    """Sign in with a device link

    Gives a new token that can manage the account. Her other sessions go on.
    """
    presented, device = Presented(data.code, data.retry_key), device_of(request, data.label)
    account, token = await device_links.use(app, request.address, presented, device)
    return Registered(account.id, account.name, token)


@post(
    "/v1/recoveries",
    operation_id="recoverAccount",
    guards=[Access(token="ignored")],
    errors=(403, 409),
    example=NewRecovery(_EXAMPLE, "nine lessons at dawn"),
)
async def recover_account(app: Services, request: Request, data: JSONBody[NewRecovery]) -> Recovered:
    """Recover an account

    Sets the password and signs you in. Every other token, device link and recovery code ends, and your
    webhooks and notice channels stop until you resume them.
    """
    presented, device = Presented(data.code, data.retry_key), device_of(request, data.label)
    account, token, code = await recovery.recover(
        app, request.address, presented, data.login, data.password, device
    )
    return Recovered(account.id, account.name, token, account.login or "", code)
