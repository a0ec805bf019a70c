import json
import tomllib

from tests.sources.samples import SAMPLES, item, rss, smartrecruiters
from tests.support.servers import Reply


def titles(result):
    return [json.loads(line)["title"] for line in result.stdout.splitlines()]


def config(jobwire):
    return jobwire.folder / "config.toml"


def test_preview_of_an_address_needs_no_config_or_store(jobwire, server):
    config(jobwire).unlink()
    jobwire.env["REDIS_URL"] = "not even an address"
    server.routes["/b"] = SAMPLES["lever"][0]
    job = json.loads(jobwire("preview", f"{server.url}/b", "--json").stdout)
    assert (job["title"], job["countries"], job["created_at"]) == ("Cook", ["GB"], 1767225600)
    assert "404" in jobwire("preview", f"{server.url}/missing", exits=1).stderr
    assert not list(jobwire.folder.iterdir())


def test_preview_keeps_the_order_and_shows_what_a_filter_drops(jobwire, server):
    expired = "<expires_at>2020-01-01</expires_at>"
    server.routes["/f"] = rss(item(1, "Cook", expired), item(2, "Baker"), item(3, ""))
    jobwire.configure(f'[[sources]]\nname="a"\ntype="feed"\nurl="{server.url}/f"\nfilter="welder"')
    everything = jobwire("preview", "a", "--json")
    assert titles(everything) == ["Cook", "Baker"] and "1 skipped" in everything.stderr
    filtered = jobwire("preview", "a", "--json", "--filter", "baker")
    assert titles(filtered) == ["Baker"] and "dropped     Cook" in filtered.stderr
    assert 'no source named "b"' in jobwire("preview", "b", exits=2).stderr


def test_preview_describes_jobs_and_reports_a_missing_page(jobwire, server):
    first = smartrecruiters([1], 2)
    server.routes["/p"] = lambda request: Reply(status=503) if request.query else first
    server.routes["/p/1"] = {"jobAd": {"sections": {"jobDescription": {"text": "<p>Soup</p>"}}}}
    result = jobwire("preview", f"{server.url}/p", "--json", exits=1)
    assert json.loads(result.stdout)["description"] == "<p>Soup</p>"
    assert "incomplete: page 2" in result.stderr


def test_add_finds_the_feed_keeps_the_file_and_adds_nothing_twice(jobwire, server):
    server.routes["/careers"] = '<html><link type="application/rss+xml" href="/acme.xml">'
    server.routes["/acme.xml"] = rss(item(1))
    before = b"# My board\r\n[store]\r\nkeep   = 5  # few"
    real = jobwire.folder / "real.toml"
    real.write_bytes(before)
    real.chmod(0o640)
    config(jobwire).unlink()
    config(jobwire).symlink_to(real)
    assert "Cook" in jobwire("add", f"{server.url}/careers").stdout
    after = real.read_bytes()
    assert after.startswith(before) and after.count(b"\n") == after.count(b"\r\n")
    assert real.stat().st_mode & 0o777 == 0o640 and config(jobwire).is_symlink()
    source = {"name": "acme", "type": "feed", "url": f"{server.url}/acme.xml"}
    assert tomllib.loads(after.decode())["sources"] == [source]
    again = jobwire("add", f"{server.url}/careers", f"{server.url}/acme.xml")
    assert again.stderr.count("already in") == 2 and real.read_bytes() == after


def test_add_takes_opml_and_adds_what_works(jobwire, server):
    jobwire.configure('sources = [{name = "jobs", type = "remoteok"}]  # inline')
    server.routes |= {"/a/jobs": rss(item(1)), "/b/jobs": SAMPLES["greenhouse"][0]}
    server.routes["/login"] = "<html><form>Log in</form></html>"
    paths = ["a/jobs", "login", "b/jobs"]
    outlines = "".join(f'<outline xmlUrl="{server.url}/{path}"/>' for path in paths)
    (jobwire.folder / "feeds.opml").write_text(f"<opml><outline>{outlines}</outline></opml>")
    assert "1 of 3 addresses" in jobwire("add", "feeds.opml", exits=1).stderr
    text = config(jobwire).read_text()
    added = [(source["name"], source["type"]) for source in tomllib.loads(text)["sources"][1:]]
    assert added == [("jobs-2", "feed"), ("jobs-3", "greenhouse")] and "# inline" in text


def test_two_adds_at_once_lose_nothing(jobwire, server):
    server.routes |= {"/a": rss(item(1)), "/b": rss(item(2))}
    config(jobwire).unlink()
    running = [jobwire.start("add", f"{server.url}/{name}") for name in "ab"]
    assert [process.wait() for process in running] == [0, 0]
    sources = tomllib.loads(config(jobwire).read_text())["sources"]
    assert sorted(source["name"] for source in sources) == ["a", "b"]


def test_add_refuses_what_is_neither_an_address_nor_a_file(jobwire):
    assert "or a file that exists" in jobwire("add", "careers", exits=2).stderr
    assert "No such file" in jobwire("add", "boards.txt", exits=2).stderr
