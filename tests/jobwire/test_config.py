from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jobwire.commands.setup import STARTER
from jobwire.config import ConfigError, load_config, parse_config
from sources.durations import Duration

SOURCE = '[[sources]]\nname = "acme"\ntype = "greenhouse"\nboard = "acme"\n'
PATH = Path("/board/config.toml")


@pytest.fixture(autouse=True)
def no_redis_url(monkeypatch):
    monkeypatch.delenv("REDIS_URL", raising=False)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[store]\nkeeep = 3", ["[store]", "`keeep`", "Did you mean `keep`?"]),
        ("[stor]\nkeep = 3", ["`stor`", "Did you mean `store`?"]),
        ("[store]\nkeep = 100001", ["`keep`", "100000"]),
        ('[web]\nport = "eighty"', ["[web]", "`port`", "a whole number"]),
        (SOURCE.replace("greenhouse", "grenhouse"), ['"acme"', "type", "greenhouse"]),
        (SOURCE + SOURCE, ["`name`", '"acme"', "Give each its own"]),
        (SOURCE + 'every = "soon"', ["`every`", '"30m"']),
        (SOURCE + "every = 30", ["`every`", '"30m"']),
        (SOURCE + 'filter = "(rust"', ['"acme"', "`filter`"]),
        (SOURCE + 'company = "${UNSET_NAME}"', ["company", "UNSET_NAME", "export"]),
        ('[sources]\nname = "acme"', ["[[sources]]"]),
        ('[[sources]]\ntype = "remotive"', ["number 1", "`name` is missing"]),
        ('[[channels]]\nname = "c"\ntype = "slak"', ['"c"', "`type`", "`slack`"]),
        ('[[channels]]\nname = "c"\ntype = "x"', ['"c"', "`api_key` is missing"]),
        ('notify = "nobody"', ["`notify`", "nobody"]),
        ("keep = 3", ["`keep`", "under [store]"]),
        ('[web]\nfilter = "rust"', ["[web]", "`filter`", "top of the file"]),
        ('[store]\ndata_dir = "\\u0000"', ["`data_dir`", "a path"]),
        ('[store]\ndata_dir = "~no-such-user"', ["`data_dir`", "home folder"]),
        ("keep 300", ["TOML", "line 1"]),
    ],
)
def test_a_mistake_names_the_file_the_key_and_the_fix(text, words):
    with pytest.raises(ConfigError) as caught:
        parse_config(text, PATH)
    assert [word for word in [str(PATH), *words] if word not in str(caught.value)] == []


def test_a_mistake_exits_2(jobwire):
    jobwire.configure("[store]\nkeeep = 3")
    assert "config.toml" in jobwire("status", exits=2).stderr
    assert "jobwire init" in jobwire("--config", "none.toml", "fetch", exits=2).stderr


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    path = tmp_path / "config.toml"
    path.write_text("\n" + SOURCE.replace("greenhouse", "Greenhouse"), "utf-8-sig", newline="\r\n")
    assert load_config(path) == parse_config(SOURCE, path)


def test_strings_read_the_environment(monkeypatch):
    monkeypatch.setenv("PORT", "9000")
    web = parse_config('[web]\nport = "${PORT}"\ntitle = "On ${PORT}, not $${PORT}"', PATH).web
    assert (web.port, web.title) == (9000, "On 9000, not ${PORT}")


def test_the_url_in_the_file_beats_the_environment(monkeypatch):
    assert parse_config("", PATH).store.data_dir == Path("/board/data")
    monkeypatch.setenv("REDIS_URL", "redis://a.example")
    assert parse_config("", PATH).store.url == "redis://a.example"
    assert parse_config('[store]\nurl = "redis://b.example"', PATH).store.url == "redis://b.example"


def test_init_writes_a_working_config_and_never_overwrites_one(jobwire):
    jobwire("--config", "new/board.toml", "init")
    written = jobwire.folder / "new/board.toml"
    assert written.read_text() == STARTER.read_text()
    assert load_config(written).sources
    assert "already exists" in jobwire("init", exits=2).stderr


@given(st.integers(0, 999), st.integers(0, 999), st.sampled_from(["{}h{}m", " {} Hours {} min "]))
def test_durations_add_up(hours, minutes, form):
    assert Duration.parse(form.format(hours, minutes)) == hours * 3600 + minutes * 60


_VALUES = st.sampled_from(
    ['"x"', '""', "-1", "1.5", "true", "[]", "{}", "[1]", "2026-01-01", "nan"]
)
_KEYS = st.sampled_from(["name", "type", "url", "every", "filter", "keep", "data_dir", "port"])
_TABLES = st.sampled_from(
    ["", "[store]", "[web]", "[readers]", "[[sources]]", "[[channels]]", SOURCE]
)


@given(_TABLES, st.dictionaries(_KEYS, _VALUES, max_size=3))
def test_any_value_gives_a_config_or_a_message(table, pairs):
    try:
        config = parse_config("\n".join([table, *(f"{k} = {v}" for k, v in pairs.items())]), PATH)
    except ConfigError as error:
        assert str(error).startswith(str(PATH))
    else:
        assert config.store.keep >= 1
