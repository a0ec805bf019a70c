import pytest

from tests.support.fake_channels import FakeX


@pytest.fixture
def x():
    with FakeX() as fake:
        yield fake
