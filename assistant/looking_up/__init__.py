from assistant.looking_up.flow import look_up
from assistant.looking_up.looked import Looked

__all__ = ["Looked", "look_up"]
