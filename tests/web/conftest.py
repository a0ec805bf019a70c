import time

import pytest

from aggregator.job import Copy
from sources.durations import DAY
from sources.posting import Salary
from tests.support.browser import browser, page  # noqa: F401
from tests.support.jobs import make_job, save
from tests.support.live_site import live_site


@pytest.fixture
def jobs():
    """Newest first."""
    now = int(time.time())
    return [
        make_job(
            1,
            source="acme",
            title="Python Engineer",
            location="Warsaw, Poland",
            countries=["PL"],
            workplace="remote",
            remote_from=["PL"],
            tags=["Python", "Full-time"],
            salary=Salary(120_000, 160_000, "USD", "year"),
            description="<h2>The role</h2><p>Tend our <b>turbines</b>.</p>",
            created_at=now,
        ),
        make_job(
            2,
            source="acme",
            title="Rust Engineer",
            location="Berlin",
            countries=["DE"],
            workplace="hybrid",
            tags=["Rust"],
            description="<p>Write firmware.</p>",
            also=[Copy("remotive", "https://remotive.example/2")],
            created_at=now - 1,
        ),
        make_job(
            3,
            source="remotive",
            title="Pâtissier",
            company="Crumb & Co",
            workplace="remote",
            remote_from=["worldwide"],
            created_at=now - 3 * DAY,
        ),
    ]


@pytest.fixture
async def site(store, jobs):
    await save(store, *jobs)
    async with live_site(store) as visitor:
        yield visitor


@pytest.fixture
def awkward_jobs():
    """What another program might put in the store."""
    markup = "<script>alert(1)</script>\"'><img src=x onerror=alert(1)>]]>\x00\x1b\uffff"
    ids = ["..", ".", "~..", "../../up", "a/b", "A/B", "50%2F", "x?y#z", "a\nb", "日本", "n" * 400]
    ids += ["https://jobs.example/1?a=b&c", "con", markup]
    return [
        make_job(
            id,
            source="acme",
            title=f"Role {number} {markup}",
            company=markup,
            location=markup,
            tags=[markup],
            countries=["ZZ"],
            url="javascript:alert(1)",
            also=[Copy("acme", " javascript:alert(2)")],
            description=f"<p>{markup}</p><a href='javascript:alert(3)'>apply</a>",
        )
        for number, id in enumerate(ids)
    ]
