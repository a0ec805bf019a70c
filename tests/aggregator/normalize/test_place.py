from pathlib import Path

import pytest

from aggregator.normalize.geography import (
    countries_named,
    country_name,
    region_named,
    regions_holding,
    world,
)
from aggregator.normalize.names import DATA
from aggregator.normalize.place import read_place
from tests.support.normalizing import examples, normalized


@pytest.mark.parametrize(("text", "expected"), examples(Path(__file__).with_name("places.txt")))
def test_examples(text, expected):
    job = normalized(location=text)
    assert [*job.countries, *filter(None, [job.workplace])] == expected
    assert job.location == text


def test_every_country_is_found_by_its_name():
    found = {code: read_place(name).countries for code, name in world().names.items()}
    assert found == {code: (code,) for code in found}


def test_the_city_table_is_sorted_for_searching():
    lines = (DATA / "cities.tsv").read_text("utf-8").splitlines()[1:]
    assert lines == sorted(lines)


@pytest.mark.parametrize(
    ("one", "other"),
    [("München", "Munich, Germany"), ("NYC", "New York, NY"), ("Bangalore", "Bengaluru, KA, IN")],
)
def test_a_city_has_one_name(one, other):
    assert len(read_place(one).cities) == 1
    assert read_place(one).cities == read_place(other).cities


@pytest.mark.parametrize(
    ("fields", "remote_from"),
    [
        ({"location": "Remote (Norway only)"}, ["NO"]),
        ({"location": "Remote"}, []),
        ({"location": "Anywhere"}, ["worldwide"]),
        ({"location": "Anywhere in Latin America"}, ["latam"]),
        ({"location": "Remote: EU, UK or EMEA"}, ["GB", "emea", "eu"]),
        ({"location": "Remote (US time zones)"}, ["US"]),
        ({"location": "Remote, Nordics except Iceland"}, ["AX", "DK", "FI", "FO", "NO", "SE"]),
        ({"location": "Worldwide", "workplace": "remote"}, ["worldwide"]),
        ({"location": "Denver", "workplace": "remote"}, ["US"]),
        ({"location": "Hybrid, Europe"}, []),
        ({"location": "Remote - Europe", "countries": ("DE",)}, ["DE", "europe"]),
        ({"location": "Anywhere", "countries": ("Chile", "Peru")}, ["CL", "PE"]),
        ({"workplace": "remote", "countries": ("APAC",)}, ["apac"]),
        ({"title": "Writer (Remote, Spain)"}, ["ES"]),
        ({"title": "Engineer - Remote - QA, ML"}, []),
        ({"location": "Remote", "description": "You must be based in Kenya to join us."}, ["KE"]),
        ({"location": "Remote", "description": "We are based in Kenya."}, []),
        ({"location": "Remote", "description": "You don't need to live in Kenya."}, []),
        ({"location": "Remote", "description": "Must live in Peru to serve Chile."}, ["PE"]),
        ({"location": "Remote", "description": "Must be UK-based."}, ["GB"]),
        ({"location": "Remote", "description": "Must be a resident of Ghana."}, ["GH"]),
    ],
)
def test_where_remote_work_may_be_done(fields, remote_from):
    assert normalized(**fields).remote_from == remote_from


@pytest.mark.parametrize(
    ("fields", "workplace"),
    [
        ({"location": "Porto or remote", "workplace": "hybrid"}, "hybrid"),
        ({"location": "Denver", "workplace": "remote"}, "remote"),
        ({"location": "On-site", "title": "Cook (Remote)"}, "onsite"),
        ({"title": "Cook (Hybrid)"}, "hybrid"),
        ({"title": "Editor - 100% Remote"}, "remote"),
        ({"title": "Remote Office Assistant"}, "remote"),
        ({"title": "Remote Sensing Scientist"}, None),
        ({"title": "Hybrid Cloud Architect"}, None),
        ({"title": "Remote Camp Cook"}, None),
        ({"title": "Remote Community Manager"}, "remote"),
        ({"title": "Mechanic - Hybrid/EV"}, None),
        ({"title": "Paralegal - Hybrid Working"}, "hybrid"),
        ({"title": "Comptable (télétravail)"}, "remote"),
        ({"title": "Architect (Hybrid Cloud)"}, None),
        ({"title": "Engineer (Distributed Systems)"}, None),
        ({"description": "We serve remote villages."}, None),
    ],
)
def test_workplace_comes_from_the_field_then_the_location_then_the_title(fields, workplace):
    assert normalized(**fields).workplace == workplace


@pytest.mark.parametrize(
    ("location", "stated", "countries"),
    [
        ("Paris", ("us",), ["US"]),
        ("London; Oslo", ("United Kingdom",), ["GB", "NO"]),
        ("", ("CA", "Georgia", "DEU"), ["CA", "DE", "GE"]),
        ("Oslo", ("Atlantis",), ["NO"]),
        ("", (), []),
    ],
)
def test_stated_countries_beat_the_text(location, stated, countries):
    assert normalized(location=location, countries=stated).countries == countries


def test_names_of_countries_and_regions():
    assert countries_named("pl") == countries_named("Polska") == countries_named("POL") == {"PL"}
    assert countries_named("Oman") == {"OM"}
    assert countries_named("Atlantis") is None
    assert len(countries_named("EU")) == 27
    assert region_named("Latin America") == "latam"
    assert {"emea", "africa", "worldwide"} <= regions_holding("KE")
    assert {"europe", "eu"} & regions_holding("NO") == {"europe"}
    assert country_name("NL") == "Netherlands"
    assert all(region_named(region) == region for region in world().members)
