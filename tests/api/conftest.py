import pytest

from tests.support.calling import Caller


@pytest.fixture
def api(manager):
    return Caller(manager, name="CRM")
