"""Where hiring systems put a posting's id in its address."""

import re
from functools import lru_cache
from typing import NamedTuple

_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_TENANT = r"(?P<tenant>[^./]++)"

# Workday adds "-1" when it shows a requisition on a second site. In "R2026-1" it is a serial.
_WORKDAY = (
    r"/(?:job|details)/(?:[^/?]+/)?[^/?_]*_"
    r"(?P<id>[^/?]+?)(?:(?<=\d{4})(?<!\D20\d\d)-\d)?(?:[/?]|$)"
)

# Domain -> system, and a pattern for "host/path?query" in lower case. It has a `tenant` group
# where ids are unique only within one employer.
_BY_DOMAIN = {
    domain: (system, pattern)
    for system, domains, pattern in (
        ("greenhouse", "greenhouse.io", r".*?(?:/jobs/|/job_app\?(?:.*&)?token=)(?P<id>\d+)\b"),
        ("lever", "lever.co", rf"[^?]*/(?P<id>{_UUID})"),
        ("ashby", "ashbyhq.com", rf"[^?]*/(?P<id>{_UUID})"),
        ("rippling", "rippling.com", rf"[^?]*/jobs/(?P<id>{_UUID})"),
        ("workday", "myworkdayjobs.com", rf"{_TENANT}[^?]*?{_WORKDAY}"),
        ("workday", "myworkdaysite.com", rf"[^?]*?/recruiting/{_TENANT}[^?]*?{_WORKDAY}"),
        ("smartrecruiters", "smartrecruiters.com", r"[^?]*/(?P<id>\d{8,})\b"),
        ("workable", "workable.com", r"[^?]*/j/(?P<id>[0-9a-z]+)\b"),
        ("personio", "personio.de personio.com", rf"{_TENANT}[^?]*/job/(?P<id>\d+)\b"),
        ("teamtailor", "teamtailor.com", rf"{_TENANT}[^?]*/jobs/(?P<id>\d+)\b"),
        ("recruitee", "recruitee.com", rf"{_TENANT}[^?]*/o/(?P<id>[^/?]+)"),
        ("icims", "icims.com", rf"{_TENANT}[^?]*/jobs/(?P<id>\d+)\b"),
        ("jobvite", "jobvite.com", rf"[^/]+/(?:careers/)?{_TENANT}/job/(?P<id>\w+)"),
        ("bamboohr", "bamboohr.com", rf"{_TENANT}.*?(?:/careers/|view\.php\?id=)(?P<id>\d+)\b"),
        ("breezy", "breezy.hr", rf"{_TENANT}[^?]*/p/(?P<id>[0-9a-f]{{12,}})"),
        ("jazzhr", "applytojob.com", rf"{_TENANT}[^?]*/apply/(?P<id>\w{{10}})\b"),
        ("oracle", "oraclecloud.com", rf"{_TENANT}[^?]*/sites/[^?]*/(?:job|preview)/(?P<id>\w+)"),
        ("taleo", "taleo.net", rf"{_TENANT}.*?/jobdetail\.ftl\?(?:.*&)?job=(?P<id>[^&]+)"),
        ("linkedin", "linkedin.com", r"[^?]*/jobs/view/(?:[^/?]*-)?(?P<id>\d+)(?:[/?]|$)"),
        ("indeed", "indeed.com", r".*?[?&]v?jk=(?P<id>[0-9a-f]{16})"),
    )
    for domain in domains.split()
}
# Boards that employers embed in their own sites.
_EMBEDDED = re.compile(rf"[?&](?:gh_jid=(?P<greenhouse>\d+)|ashby_jid=(?P<ashby>{_UUID}))\b")


class PostingId(NamedTuple):
    system: str  # within it, different ids are different openings
    id: str


def posting_id(host: str, path: str, query: str) -> PostingId | None:
    system, pattern = _system_at(host)
    if not (pattern or query):
        return None
    address = f"{host}{path}?{query}".lower()
    if query and (embedded := _EMBEDDED.search(address)) and embedded.lastgroup:
        return PostingId(embedded.lastgroup, embedded[embedded.lastgroup])
    if not pattern or not (found := pattern.match(address)):
        return None
    tenant = found.groupdict().get("tenant")
    return PostingId(f"{system}/{tenant}" if tenant else system, found["id"])


def is_hiring_system(host: str) -> bool:
    return bool(_system_at(host)[0])


@lru_cache(maxsize=256)
def _system_at(host: str) -> tuple[str, re.Pattern[str] | None]:
    system, pattern = _BY_DOMAIN.get(".".join(host.rsplit(".", 2)[-2:]), ("", ""))
    return system, re.compile(pattern) if pattern else None
