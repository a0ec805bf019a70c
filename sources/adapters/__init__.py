"""One small file per service, which only maps fields, and the table of them all."""

from sources.adapter import Adapter
from sources.adapters import (
    arbeitnow,
    ashby,
    feed,
    greenhouse,
    himalayas,
    jobicy,
    json_api,
    lever,
    personio,
    pythonorg,
    recruitee,
    remoteok,
    remotive,
    smartrecruiters,
    teamtailor,
    weworkremotely,
    workable,
    workingnomads,
)

ADAPTERS: dict[str, Adapter] = {
    "feed": feed.ADAPTER,
    "json": json_api.ADAPTER,
    "greenhouse": greenhouse.ADAPTER,
    "lever": lever.ADAPTER,
    "ashby": ashby.ADAPTER,
    "workable": workable.ADAPTER,
    "smartrecruiters": smartrecruiters.ADAPTER,
    "recruitee": recruitee.ADAPTER,
    "personio": personio.ADAPTER,
    "teamtailor": teamtailor.ADAPTER,
    "remotive": remotive.ADAPTER,
    "remoteok": remoteok.ADAPTER,
    "weworkremotely": weworkremotely.ADAPTER,
    "himalayas": himalayas.ADAPTER,
    "jobicy": jobicy.ADAPTER,
    "arbeitnow": arbeitnow.ADAPTER,
    "workingnomads": workingnomads.ADAPTER,
    "pythonorg": pythonorg.ADAPTER,
}
