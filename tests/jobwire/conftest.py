import pytest

from tests.support.fake_channels import FakeX
from tests.support.feeds import Feed


@pytest.fixture
def feed(server):
    return Feed(server)


@pytest.fixture
def x():
    with FakeX() as fake:
        yield fake
