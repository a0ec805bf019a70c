import pytest

from tests.support.fake_channels import FakeX


@pytest.fixture
def fake(request):
    """The service that the test names with `@on(...)`; by default X."""
    with getattr(request, "param", FakeX)() as started:
        yield started
