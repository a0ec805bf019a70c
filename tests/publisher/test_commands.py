"""`publish`, `announce` and `posts`, as real processes."""

import json

from tests.support.fake_channels import FakeDiscord
from tests.support.jobs import make_job, save
from tests.support.publishing import ids, on, queue
from tests.support.servers import Reply


async def test_announce_then_a_dry_run_then_publish(store, jobwire):
    await save(store, make_job(1, url="http://localhost/1"))
    assert "no open job" in jobwire("announce", "board:2", exits=1).stderr
    jobwire("announce", "board:1")
    assert jobwire("publish", "--dry-run").stdout == "Role 1 at Acme http://localhost/1\n"
    assert jobwire("publish").stdout == "Role 1 at Acme http://localhost/1\n"


@on(FakeDiscord)
async def test_the_operator_resends_and_dismisses(store, jobwire, fake):
    jobwire.configure(fake.toml(check_links=False))
    fake.faults.extend([Reply({"code": 200000, "message": "Filtered"}, 400), None, "drop after"])
    await queue(store, 1, 2, 3)
    assert "c0ffee" not in jobwire("publish", exits=1).stderr
    assert "discord  rejected  board:1  HTTP 400 Filtered" in jobwire("posts").stdout

    jobwire("posts", "resend", exits=2)
    jobwire("posts", "resend", "board:1")
    jobwire("publish")
    assert ids(fake.texts) == ["2", "3", "1"]
    left = json.loads(jobwire("posts", "list", "--json").stdout)
    assert (left["state"], left["ref"]) == ("unknown", "board:3")
    assert "Dismissed 1" in jobwire("posts", "dismiss", "--state", "unknown").stderr
