from django import template

from connect_site.runtime.pause import is_paused

register = template.Library()
register.simple_tag(is_paused, name="sending_is_paused")
