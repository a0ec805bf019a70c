import re
import textwrap
import tomllib
from pathlib import Path

import msgspec

from sources.adapters import ADAPTERS
from sources.durations import Duration
from sources.mapping import Fields
from sources.settings import Source
from tests.sources.samples import LINK, read

PAGE = (Path(__file__).parents[2] / "docs" / "sources.md").read_text(encoding="utf-8")


def blocks(language):
    return [textwrap.dedent(text) for text in re.findall(f"(?s)```{language}\n(.*?) *```", PAGE)]


def test_the_tables_have_every_type_with_its_interval_and_every_field():
    rows = re.findall(r"(?m)^\| `(\w+)` \|[^|]*\| (\d+[mhd]) \|", PAGE)
    documented = {type_: Duration.parse(every) for type_, every in rows}
    assert documented == {type_: adapter.service.every for type_, adapter in ADAPTERS.items()}
    assert all(f"`{field}`" in PAGE for field in Fields.__struct_fields__)


def test_the_examples_of_config_are_valid():
    tables = [tomllib.loads(text)["sources"][0] for text in blocks("toml")]
    assert [msgspec.convert(table, Source).type for table in tables] == ["feed", "json"]


def test_the_worked_example_works(monkeypatch):
    module = {}
    exec(blocks("python")[0], module)
    monkeypatch.setitem(ADAPTERS, "hireling", module["ADAPTER"])
    [job] = read("hireling", {"roles": [{"ref": 1, "headline": "Cook", "link": LINK}]})
    assert (job.id, job.title, job.url) == ("1", "Cook", LINK)
