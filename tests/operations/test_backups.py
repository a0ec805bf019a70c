import pytest

from jobwire.commands.backups import board_scope
from tests.support.servers import eventually


@pytest.fixture
def waiting(site):
    """Backs up the private server while one post waits, and returns that job's title."""
    site.jobwire("fetch")
    title = site.add()
    site.jobwire("fetch", "--force")
    site.jobwire("backup", "board.backup")
    return title


def test_an_old_backup_repeats_no_post(site, waiting):
    later = site.add()
    site.jobwire("fetch", "--force")
    site.jobwire("publish")
    assert (site.times_posted(waiting), site.times_posted(later)) == (1, 1)

    assert "--force" in site.jobwire("restore", "board.backup", exits=1).stderr
    site.jobwire("restore", "--force", "board.backup")
    site.jobwire("fetch", "--force")
    fresh = site.add()
    site.jobwire("fetch", "--force")
    site.jobwire("publish")
    assert [site.times_posted(title) for title in (waiting, later, fresh)] == [1, 1, 1]
    status = site.jobwire.status()
    assert (status["jobs"], status["channels"][0]["unknown"]) == (4, 1)


def test_a_move_misses_no_post(site, waiting, redis, redis_url):
    later = site.add()
    rules = "on >secret ~moved:* +@all -@dangerous +info"  # as in docs/operating.md
    redis.execute_command("ACL", "SETUSER", "mover", *rules.split())
    site.use(url=redis_url.replace("//", "//mover:secret@"), prefix="moved:")
    site.jobwire("restore", "--resume", "board.backup")
    site.jobwire("fetch", "--force")
    site.jobwire("publish")
    assert [site.times_posted(title) for title in (waiting, later)] == [1, 1]
    assert len(site.slack.posts) == 2

    families = tuple(name for name in board_scope().names if name.endswith(":"))
    names = {key.removeprefix("moved:") for key in redis.scan_iter()} - set(board_scope().names)
    assert {name for name in names if not name.startswith(families)} == {"format"}


def test_both_under_a_running_daemon(site):
    site.use(every="1s")
    site.jobwire.start("run")
    eventually(lambda: len(site.boards.fetched_at["board-0"]) > 1)
    site.jobwire("backup", "board.backup")
    later = site.add()
    eventually(lambda: site.times_posted(later))
    site.jobwire("restore", "--force", "board.backup")
    fetches = site.boards.fetched_at["board-0"]
    before = len(fetches)
    eventually(lambda: len(fetches) > before + 1)  # so the silent one is over
    fresh = site.add()
    eventually(lambda: site.times_posted(fresh))
    assert (len(site.slack.posts), len(site.jobwire.jobs())) == (2, 3)


def test_files_that_cannot_be_used(site):
    assert "can't write" in site.jobwire("backup", "no folder/x", exits=1).stderr
    assert "is the config" in site.jobwire("backup", "config.toml", exits=2).stderr
    assert "not a jobwire backup" in site.jobwire("restore", "config.toml", exits=1).stderr
