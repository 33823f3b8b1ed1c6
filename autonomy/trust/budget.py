from autonomy.gates.case import Hold
from autonomy.models import Policy


def hold_for(policy: Policy, writer: str) -> Hold | None:
    return None
