"""One form for each thing that a person can do to a thread. Each calls its door and says what it did."""

from autonomy.inbox.forms import buttons, panels
from autonomy.inbox.forms.action import Action

ACTIONS = {action.name: action for action in Action.__subclasses__()}

__all__ = ["ACTIONS", "Action", "buttons", "panels"]
