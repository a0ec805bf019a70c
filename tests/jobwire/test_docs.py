"""The manual agrees with the code."""

import re
import tomllib
from pathlib import Path

import pytest
from msgspec import NODEFAULT, structs

from aggregator.readers.settings import ReaderSettings
from aggregator.store.settings import StoreSettings
from jobwire.cli import jobwire
from jobwire.config import TopLevel, parse_config
from publisher.settings import CHANNEL_TYPES
from sources.adapters import ADAPTERS
from sources.durations import Duration
from sources.mapping import Fields
from sources.settings import Source
from web.settings import WebSettings

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TABLES = {
    "Top level": TopLevel,
    "`[store]`": StoreSettings,
    "`[web]`": WebSettings,
    "`[[sources]]`": Source,
    "`[readers]`": ReaderSettings,
}


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text()


@pytest.mark.parametrize("heading", TABLES)
def test_the_configuration_reference_has_each_key_and_its_default(heading):
    section = page("configuration").split(f"## {heading}\n")[1].split("\n## ")[0]
    documented = dict(re.findall(r"^\| `(\w+)` \| (?:`(.+?)` )?\|", section, re.MULTILINE))
    fields = {field.name: field for field in structs.fields(TABLES[heading])}
    if heading == "Top level":
        fields = {name: field for name, field in fields.items() if field.default is not NODEFAULT}
    assert documented.keys() == fields.keys()
    for name, field in fields.items():
        if field.default in (NODEFAULT, None, ""):
            assert not documented[name], name
        else:
            value = tomllib.loads(f"value = {documented[name]}")["value"]
            read = Duration.parse if isinstance(field.default, Duration) else type(field.default)
            assert read(value) == field.default, name


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("channels", CHANNEL_TYPES),
        ("channels", {key for kind in CHANNEL_TYPES.values() for key in kind.__struct_fields__}),
        ("sources", ADAPTERS),
        ("sources", Fields.__struct_fields__),
        ("getting-started", jobwire.commands),
    ],
)
def test_nothing_is_left_out(name, words):
    assert [word for word in words if not re.search(rf"`{word}\b", page(name))] == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_every_link_and_named_file_exists(path):
    text = path.read_text()
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        linked = path.parent / (target or path.name)
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
    for file in re.findall(
        r"`((?:sources|aggregator|publisher|web|jobwire)/[a-z_/]+\.[a-z]+)`", text
    ):
        assert (ROOT / file).exists(), file


def test_every_example_config_loads(monkeypatch):
    examples = [
        example
        for path in PAGES
        for example in re.findall(r"```toml\n(.*?)```", path.read_text(), re.DOTALL)
        if tomllib.loads(example).keys() & set(TopLevel.__struct_fields__)
    ]
    assert examples
    for example in examples:
        for name in re.findall(r"\$\{(\w+)\}", example):
            monkeypatch.setenv(name, "https://example.org/secret")
        parse_config(example, ROOT / "config.toml")
