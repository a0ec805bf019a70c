"""Profiles, lists of members, and following."""

from starlette.exceptions import HTTPException
from starlette.responses import Response

from aggregator.readers import follows
from aggregator.readers.keys import ReaderKey
from aggregator.readers.limits import Limit
from aggregator.readers.members import Member, find_member, newest_members
from aggregator.readers.timelines import fan_out, read_timeline
from aggregator.readers.topics import Topic
from sources.durations import HOUR
from web.readers.visit import Visit

_PAGE_SIZE = 60
_FOLLOWS = Limit("follows", 1000, HOUR)
_TOPIC_FOLLOWS = Limit("followed companies and searches", 200, HOUR)  # each may read many jobs


async def profile_page(visit: Visit) -> Response:
    member, viewer = await _member(visit), visit.viewer
    return visit.page(
        "profile.html",
        member=member,
        page=await read_timeline(visit.store, author=member.id, before=visit.number("before")),
        is_followed=viewer and await follows.is_following(visit.store, viewer.id, member.id),
    )


async def members_page(visit: Visit) -> Response:
    members = await newest_members(visit.store, _PAGE_SIZE + 1, _skip(visit))
    return _list(visit, "Members, newest first", members)


async def followers_page(visit: Visit) -> Response:
    return await _related(visit, ReaderKey.FOLLOWERS, "Followers of {}")


async def following_page(visit: Visit) -> Response:
    return await _related(visit, ReaderKey.FOLLOWING, "Followed by {}")


async def follow_reader(visit: Visit) -> Response:
    member = await _member(visit)
    await _FOLLOWS.count(visit.store, visit.me.id)
    await follows.follow_reader(visit.store, visit.me.id, member.id, visit.now)
    return visit.redirect(visit.links.to(f"u/{member.username}"))


async def unfollow_reader(visit: Visit) -> Response:
    member = await _member(visit)
    await follows.unfollow(visit.store, visit.me.id, member.id)
    return visit.redirect(visit.links.to(f"u/{member.username}"))


async def follow_search(visit: Visit) -> Response:
    return await _follow_topic(visit, Topic.search(visit.value("q")))


async def follow_company(visit: Visit) -> Response:
    return await _follow_topic(visit, Topic.company(visit.value("company")))


async def unfollow_topic(visit: Visit) -> Response:
    await follows.unfollow(visit.store, visit.me.id, visit.request.path_params["id"])
    return visit.redirect(visit.next_path())


async def _follow_topic(visit: Visit, topic: Topic) -> Response:
    await _TOPIC_FOLLOWS.count(visit.store, visit.me.id)
    await follows.follow_topic(visit.store, visit.setup.settings, visit.me.id, topic, visit.now)
    await fan_out(visit.store)
    return visit.redirect(visit.next_path())


async def _member(visit: Visit) -> Member:
    member = await find_member(visit.store, visit.request.path_params["name"])
    if not member or member.banned:
        raise HTTPException(404)
    return member


async def _related(visit: Visit, relation: ReaderKey, heading: str) -> Response:
    member, skip = await _member(visit), _skip(visit)
    members = await follows.related_members(visit.store, member.id, relation, _PAGE_SIZE + 1, skip)
    return _list(visit, heading.format(member.username), members)


def _skip(visit: Visit) -> int:
    return max(visit.number("skip") or 0, 0)


def _list(visit: Visit, heading: str, members: list[Member]) -> Response:
    more = len(members) > _PAGE_SIZE and _skip(visit) + _PAGE_SIZE
    return visit.page("members.html", heading=heading, members=members[:_PAGE_SIZE], more=more)
