"""Signing up, logging in and logging out."""

from starlette.responses import Response

from aggregator.readers import accounts, logins, passwords
from aggregator.readers.errors import Refused
from aggregator.readers.limits import Limit
from aggregator.readers.members import find_id
from sources.durations import HOUR, MINUTE
from web.readers.visit import Visit

_FROM_ADDRESS = Limit("log-ins from your network", 300, 15 * MINUTE)
# Checked first, so that one address can't use up an account's allowance and lock its owner out.
_GUESSES_FROM_ADDRESS = Limit("wrong passwords", 10, 15 * MINUTE)
_GUESSES = Limit("wrong passwords for this account", 100, HOUR)


async def signup_page(visit: Visit, refusal: Refused | None = None) -> Response:
    is_open = await accounts.are_signups_open(visit.store)
    return _form(visit, "signup.html", refusal, is_open=is_open)


async def login_page(visit: Visit, refusal: Refused | None = None) -> Response:
    return _form(visit, "login.html", refusal)


async def sign_up(visit: Visit) -> Response:
    username, password = _credentials(visit)
    limit = Limit("sign-ups from your network", visit.setup.settings.signups_per_hour, HOUR)
    try:
        await accounts.check_username(visit.store, username)
        passwords.check_password(password)
        await limit.count(visit.store, visit.address)
        hashed = await passwords.hash_password(password)
        user = await accounts.create_account(visit.store, username, hashed, visit.now)
        return await enter(visit, user, hashed, visit.next_path())
    except Refused as refusal:
        return await signup_page(visit, refusal)


async def log_in(visit: Visit) -> Response:
    username, password = _credentials(visit)
    try:
        await _FROM_ADDRESS.count(visit.store, visit.address)
        user = await find_id(visit.store, username) or ""
        hashed = await verified_hash(visit, username, user, password)
        if not hashed:
            raise Refused("Wrong username or password.")
        return await enter(visit, user, hashed, visit.next_path())
    except Refused as refusal:
        return await login_page(visit, refusal)


async def log_out(visit: Visit) -> Response:
    await _end_login(visit)
    return visit.redirect(visit.links.root, token="")


async def verified_hash(visit: Visit, username: str, user: str, password: str) -> str | None:
    """The account's hash, if `password` is right. A guess is counted before it is checked."""
    hashed = await accounts.password_hash(visit.store, user)
    target = hashed or username.lower()  # so that a reset password has a fresh allowance
    counts = [(_GUESSES_FROM_ADDRESS, f"{visit.address} {target}"), (_GUESSES, target)]
    for limit, who in counts:
        await limit.count(visit.store, who)
    # Usernames are public, so there is no need to take as long over one that doesn't exist.
    if not hashed or not await passwords.is_password(hashed, password):
        return None
    for limit, who in counts:
        await limit.reset(visit.store, who)
    return hashed


async def enter(visit: Visit, user: str, hashed: str, path: str) -> Response:
    token = await logins.log_in(visit.store, user, hashed, visit.now)
    await _end_login(visit)  # the one whose cookie is being replaced
    return visit.redirect(path, token=token)


async def _end_login(visit: Visit) -> None:
    if token := visit.request.cookies.get(visit.setup.cookie):
        await logins.log_out(visit.store, token)


def _credentials(visit: Visit) -> tuple[str, str]:
    return visit.form.get("username", "").strip(), visit.form.get("password", "")


def _form(visit: Visit, name: str, refusal: Refused | None, **context: object) -> Response:
    typed = visit.form.get("username", "")
    return visit.page(name, refusal, username=typed, next=visit.value("next"), **context)
