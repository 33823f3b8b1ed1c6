from itertools import count

from django.db import transaction
from django.utils.text import slugify

from connect_site.workspaces.models import Membership, Role, User, Workspace


@transaction.atomic
def create_workspace(name: str, time_zone: str, *, manager: User) -> Workspace:
    stem = slugify(name)[:40] or "workspace"
    slugs = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    slug = next(slug for slug in slugs if not Workspace.objects.filter(slug=slug).exists())
    workspace = Workspace.objects.create(name=name, slug=slug, time_zone=time_zone)
    Membership.objects.create(workspace=workspace, user=manager, role=Role.MANAGER)
    return workspace
