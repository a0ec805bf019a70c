from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aggregator.store.address import Address, has_hash_tag, parse_address
from aggregator.store.settings import StoreSettings


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("redis://", Address(nodes=(("localhost", 6379),))),
        ("redis://:[pw]@a", Address(nodes=(("a", 6379),), password="[pw]")),
        ("redis://a:1,[::1]/3", Address(nodes=(("a", 1), ("::1", 6379)), db=3)),
        ("redis://:pw@a?db=2", Address(nodes=(("a", 6379),), password="pw", db=2)),
        ("unix://me:pw@/a%20b/s", Address(socket="/a b/s", username="me", password="pw")),
        (
            "redis+sentinel://a,b:1/board/4?sentinel_password=s",
            Address(nodes=(("a", 26379), ("b", 1)), service="board", db=4, sentinel_password="s"),
        ),
        (
            f"rediss://a?ssl_ca_certs={quote(__file__)}",
            Address(
                nodes=(("a", 6379),), tls={"ssl_ca_certs": __file__, "ssl_check_hostname": True}
            ),
        ),
    ],
)
def test_urls(url, expected):
    assert parse_address(url) == expected


@pytest.mark.parametrize(
    "url",
    [
        "hunter2",
        "http://:hunter2@a",
        "redis://:hunter2/x@a",
        "redis://:hunter2#x@a",
        "redis://:hunter2?x@a",
        "redis://:hunter2@[a",
        "redis://a:hunter2",
        "redis://a/hunter2",
        "redis://a?hunter2=1",
        "redis://:hunter2@a?ssl_ca_certs=x",
        "rediss://a?ssl_cert_reqs=hunter2",
        "redis+sentinel://:hunter2@a",
        "rediss://:hunter2@a?ssl_ca_certs=missing.pem",
        "unix://:hunter2@",
    ],
)
def test_a_bad_url_is_named_but_not_repeated(url):
    with pytest.raises(ValueError, match="`url`") as refusal:
        StoreSettings(url=url)
    assert "hunter2" not in str(refusal.value)


@given(st.text(min_size=1))
def test_any_password_survives_escaping(password):
    assert parse_address(f"redis://:{quote(password, safe='')}@a").password == password


def test_hash_tags():
    assert all(map(has_hash_tag, ["{jobs}:", "a{b}"]))
    assert not any(map(has_hash_tag, ["", "jobs:", "{}:", "{jobs", "{}{jobs}"]))
