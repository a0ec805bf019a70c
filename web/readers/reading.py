"""Timelines, and writing to them."""

from starlette.exceptions import HTTPException
from starlette.responses import Response

from aggregator.job import Job
from aggregator.readers import logins, posts
from aggregator.readers.errors import Refused
from aggregator.readers.limits import Limit
from aggregator.readers.members import count_members, load_members, newest_members
from aggregator.readers.timelines import fan_out, read_timeline
from aggregator.readers.topics import load_topics
from aggregator.store.jobs import open_jobs
from sources.durations import HOUR
from web.readers.visit import PRIVATE, Visit

_FEED_LENGTH = 100
_NEWEST_MEMBERS = 10


async def home_page(visit: Visit, refusal: Refused | None = None) -> Response:
    return visit.page(
        "home.html",
        refusal,
        page=await read_timeline(visit.store, home=visit.me.id, before=visit.number("before")),
        topics=await load_topics(visit.store, visit.me.interests),
        typed=visit.form.get("body", ""),
        about=await _job(visit),
    )


async def write_post(visit: Visit) -> Response:
    settings, user = visit.setup.settings, visit.me.id
    try:
        body = posts.checked_body(visit.form.get("body", ""))
        await Limit("posts", settings.posts_per_hour, HOUR).count(visit.store, user)
        await posts.create_post(visit.store, settings, user, body, visit.now, visit.value("job"))
    except Refused as refusal:
        return await home_page(visit, refusal)
    await fan_out(visit.store)  # one batch is all that most posts need; the worker does the rest
    return visit.redirect(visit.links.to("home"))


async def delete_post(visit: Visit) -> Response:
    if not await posts.delete_post(visit.store, visit.request.path_params["id"], visit.me.id):
        raise HTTPException(404)
    return visit.redirect(visit.next_path())


async def timeline_page(visit: Visit) -> Response:
    ref, about = visit.value("job"), await _job(visit)
    if ref and not about:
        raise HTTPException(404)
    return visit.page(
        "timeline.html",
        page=await read_timeline(visit.store, job=ref or None, before=visit.number("before")),
        about=about,
        members=await newest_members(visit.store, _NEWEST_MEMBERS),
        member_count=await count_members(visit.store),
    )


async def private_feed(visit: Visit) -> Response:
    user = await logins.feed_owner(visit.store, visit.request.path_params["token"])
    if not user or not (owners := await load_members(visit.store, [user])):
        raise HTTPException(404)
    page = await read_timeline(visit.store, home=user, size=_FEED_LENGTH)
    body = visit.render("feed.xml", owner=owners[0], items=page.items, public=visit.public_links)
    headers = PRIVATE | {"X-Robots-Tag": "noindex"}
    return Response(body, headers=headers, media_type="application/atom+xml; charset=utf-8")


async def _job(visit: Visit) -> Job | None:
    ref = visit.value("job")
    return next(iter(await open_jobs(visit.store, [ref])), None) if ref else None
