import pytest

from connect_site.runtime import postgres
from connect_site.workspaces.models import Membership, Role, User, Workspace

PASSWORD = "correct horse battery"


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    with postgres.running():
        yield


@pytest.fixture
def workspace(db):
    return Workspace.objects.create(name="Tern Kayaks", slug="tern")


@pytest.fixture
def other_workspace(db):
    return Workspace.objects.create(name="Other Business", slug="other")


def member(workspace, name, role):
    user = User.objects.create_user(f"{name.lower()}@{workspace.slug}.example", PASSWORD, name=name)
    Membership.objects.create(workspace=workspace, user=user, role=role)
    return user


@pytest.fixture
def staff(workspace):
    return member(workspace, "Sam", Role.STAFF)


@pytest.fixture
def manager(workspace):
    return member(workspace, "Mel", Role.MANAGER)


@pytest.fixture
def outsider(other_workspace):
    return member(other_workspace, "Otto", Role.MANAGER)
