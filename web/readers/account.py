"""A reader's own settings: password, private feed, and leaving."""

from starlette.responses import Response

from aggregator.readers import accounts, logins, passwords
from aggregator.readers.errors import Refused
from web.readers.entrance import enter, verified_hash
from web.readers.visit import Visit


async def account_page(visit: Visit, refusal: Refused | None = None, **context: str) -> Response:
    has_feed = await logins.has_feed(visit.store, visit.me.id)
    done = visit.value("done")
    return visit.page("account.html", refusal, has_feed=has_feed, done=done, **context)


async def change_password(visit: Visit) -> Response:
    try:
        await _confirm(visit)
        hashed = await passwords.hash_password(visit.form.get("new_password", ""))
    except Refused as refusal:
        return await account_page(visit, refusal, failed="password")
    await accounts.set_password(visit.store, visit.me.id, hashed)
    return await enter(visit, visit.me.id, hashed, visit.links.to("account", done="password"))


async def open_feed(visit: Visit) -> Response:
    token = await logins.open_feed(visit.store, visit.me.id)
    return await account_page(visit, feed=visit.public_links.to(f"home/feed/{token}"))


async def revoke_feed(visit: Visit) -> Response:
    await logins.revoke_feed(visit.store, visit.me.id)
    return visit.redirect(visit.links.to("account", done="revoked"))


async def delete_account(visit: Visit) -> Response:
    try:
        await _confirm(visit)
    except Refused as refusal:
        return await account_page(visit, refusal, failed="delete")
    await accounts.delete_account(visit.store, visit.me.id)
    return visit.redirect(visit.links.root, token="")


async def _confirm(visit: Visit) -> None:
    password = visit.form.get("password", "")
    if not await verified_hash(visit, visit.me.username, visit.me.id, password):
        raise Refused("That isn't your current password.")
