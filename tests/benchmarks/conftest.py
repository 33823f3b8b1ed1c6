import pytest


@pytest.fixture(scope="session", autouse=True)
def shortcuts():
    """None, since they would change what is measured."""
