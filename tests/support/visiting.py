"""Using Connect's pages without a browser."""

import re

from django.test import Client
from django.urls import reverse
from lxml import html

from tests.support.mailroom import text_of


def as_user(user):
    client = Client()
    client.force_login(user)
    return client


def admin_url(view, row=None):
    return reverse(f"admin:{view}", args=[row.pk] if row else [])


def words(response, selector="//*[@id='main'] | /html/body/main"):
    """The text of a page, or of the parts that an XPath picks."""
    parts = html.fromstring(response.text).xpath(selector)
    return " ".join(" ".join(part.text_content() for part in parts).split())


def submit(client, url, /, **typed):
    """Opens a page, and posts its form as it stands apart from what is typed."""
    [form] = html.fromstring(client.get(url, follow=True).text).xpath("//main//form[@method='post']")
    values = dict(form.form_values()) | typed
    return client.post(url, {name: value for name, value in values.items() if value is not False})


def links_in(mail):
    return re.findall(r"https?://\S+", text_of(mail))
