import pytest

from tests.support.redis_groups import Cluster
from tests.support.servers import eventually


@pytest.fixture
def cluster(tmp_path):
    with Cluster(tmp_path) as started:
        yield started


def test_the_pipeline_on_a_cluster_whose_slot_moves(site, cluster):
    site.use(url=cluster.url)
    assert 'prefix = "{jobs}:"' in site.jobwire("fetch", exits=1).stderr

    site.use(url=cluster.url, prefix="{jobs}:", every="1s")
    site.jobwire("run", "--once")
    daemon = site.jobwire.start("run")
    first = site.add()
    eventually(lambda: site.times_posted(first))

    for _ in cluster.move_slot("{jobs}:"):
        second = site.add()
        assert "moving this board" in site.jobwire("fetch", "--force", exits=1).stderr
    eventually(lambda: site.times_posted(second))
    daemon.terminate()
    assert daemon.wait() == 0
    assert len(site.slack.posts) == 2
    assert sorted(bool(server.client().dbsize()) for server in cluster.servers) == [0, 0, 1]

    site.jobwire("backup", "board.backup")
    site.use(url=cluster.url, prefix="{copy}:")
    site.jobwire("restore", "board.backup")
    assert len(site.jobwire.jobs()) == 3
