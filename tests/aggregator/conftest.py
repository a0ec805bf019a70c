import pytest

from tests.support.feeds import Aggregator, EmployerBoard

NEW_YEAR = 1_767_225_600  # 2026-01-01


@pytest.fixture
def wire(store):
    return Aggregator(store, NEW_YEAR)


@pytest.fixture
def employer(server):
    return EmployerBoard(server, "acme")
