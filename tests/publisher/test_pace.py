import math
from datetime import datetime

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from publisher.channels.answer import seconds
from publisher.keys import Stage
from publisher.pace import Meter, Snapshot, Timing, next_post, next_task
from publisher.quiet import QuietHours
from publisher.settings import ChannelSettings, XSettings
from sources.durations import DAY, HOUR, Duration

KEYS = {"api_key": "k", "api_secret": "s", "access_token": "t", "access_secret": "u"}


def at(text):
    return datetime.fromisoformat(text).timestamp()


NOON = at("2026-12-31T12:00Z")


def x(**keys):
    return XSettings(name="bird", **KEYS, **keys)


def snapshot(**fields):
    idle = {"meter": Meter(), "due": {}, "last_post_at": -math.inf, "capping_post_at": -math.inf}
    return Snapshot(turn=0, leased_for=0, **idle | fields)


@pytest.mark.parametrize(
    ("state", "settings", "expected"),
    [
        ({}, x(), (NOON, "")),
        ({"last_post_at": NOON - 60}, x(), (NOON + 540, "min_gap")),
        ({"capping_post_at": NOON - HOUR}, x(), (NOON + 23 * HOUR, "max_per_day")),
        (
            {"last_post_at": NOON},
            x(quiet_hours="13:05-15:00", timezone="Europe/Oslo"),
            (NOON + 2 * HOUR, "quiet_hours"),
        ),
        (
            {"meter": Meter(month="2026-12", spent=4.9)},
            x(monthly_budget=5),
            (at("2027-01-01T00:00Z"), "monthly_budget"),
        ),
        ({"meter": Meter(resume_at=NOON + 400 * DAY)}, x(), (NOON, "")),
        ({"meter": Meter(month="2026-11", spent=4.9)}, x(monthly_budget=5), (NOON, "")),
    ],
)
def test_the_latest_limit_decides(state, settings, expected):
    assert next_post(snapshot(**state), settings, NOON) == expected


def test_new_credentials_cut_a_pause_short():
    meter = Meter(resume_at=NOON + 900, error="401", blocked_account=x().account)
    assert next_post(snapshot(meter=meter), x(), NOON)[0] == NOON + 900
    assert next_post(snapshot(meter=meter), x(api_url="http://localhost"), NOON)[0] == NOON


def test_limits_on_posting_do_not_hold_up_deleting():
    busy = snapshot(due={Stage.READY: 0, Stage.RETRACTING: 0}, last_post_at=NOON)
    assert next_task(busy, x(), Timing(), NOON) == (Stage.RETRACTING, 0)
    assert next_task(snapshot(), x(), Timing(), NOON)[1] == math.inf


def test_posts_do_not_bury_one_that_is_still_to_be_looked_up():
    doubting = snapshot(due={Stage.READY: 0, Stage.CHECKING: NOON + 8}, last_post_at=NOON)
    stage, wait = next_task(doubting, x(min_gap=0), Timing(), NOON)
    assert stage is Stage.READY
    assert 8 / 40 < wait < 1


def test_quiet_hours_span_midnight_and_a_clock_change():
    night = QuietHours.parse("22:00-07:00", "Europe/Oslo")
    assert night.over_at(at("2026-03-28T23:00+01:00")) == at("2026-03-29T07:00+02:00")


@given(st.integers(0, 23), st.integers(1, 23), st.integers(0, 365 * DAY))
def test_quiet_hours_end_within_their_length(start, length, offset):
    quiet = QuietHours.parse(f"{start}-{(start + length) % 24}", "America/New_York")
    assert 0 <= quiet.over_at(NOON + offset) - (NOON + offset) <= (length + 1) * HOUR


@given(st.one_of(st.text(), st.floats(), st.datetimes().map(datetime.isoformat), st.none()))
def test_any_stated_wait_is_between_nothing_and_a_day(value):
    assert 0 <= seconds(value) <= DAY


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ({"name": "a:b"}, "name may hold"),
        ({"quiet_hours": "at night"}, "22:00-07:00"),
        ({"quiet_hours": "1-2", "timezone": "Mars/Base"}, "timezone"),
        ({"template": "{{ salary }}"}, "it can use title"),
        ({"template": "{% if %}"}, "template: "),
        ({"filter": "(python"}, "filter: "),
        ({"max_age": "0s"}, "max_age"),
        ({"max_per_day": 0}, "max_per_day"),
        ({"type": "discord", "url": "discord.com/c0ffee"}, "url must be a whole address"),
        ({"type": "telegram", "token": "c0ffee\n", "chat_id": 1}, "token is empty or"),
        ({"type": "webhook", "url": "http://localhost", "secret": "c0ffee!"}, "whsec_"),
    ],
)
def test_a_bad_setting_is_named_and_no_secret_is(table, words):
    table = {"name": "c", "type": "console"} | table
    with pytest.raises(msgspec.ValidationError, match=words) as raised:
        msgspec.convert(table, ChannelSettings, dec_hook=lambda _, text: Duration.parse(text))
    assert "c0ffee" not in str(raised.value)
