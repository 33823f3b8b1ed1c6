"""The app that Connect is to a provider, and its requests for tokens (RFC 6749)."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from http import HTTPStatus
from urllib.parse import urlencode

from django.conf import settings
from django.utils import timezone
from pydantic import BaseModel, ValidationError

from connect_site.errors import Refused
from connect_site.web.client import fetch
from mail.connecting.lines import quoted
from mail.connecting.providers import SERVER_FIELDS, Provider, provider_of
from mail.models import Mailbox

TIMEOUT_SECONDS = 20
USUAL_LIFE_SECONDS = 3600
LONGEST_LIFE_SECONDS = 86_400
ANY_TENANT = "common"
_NEEDS_A_PERSON = {"invalid_grant", "interaction_required", "consent_required"}
_WRONG_APP = {"invalid_client", "unauthorized_client"}
_FORM = {"Content-Type": "application/x-www-form-urlencoded", "Accept": "application/json"}


class GrantEnded(Refused):
    """Only a new consent helps."""


class Answer(BaseModel):
    access_token: str = ""
    refresh_token: str | None = None
    expires_in: float | None = None
    error: str = ""
    error_description: str | None = None

    def expires_at(self) -> datetime:
        life = min(LONGEST_LIFE_SECONDS, max(0, self.expires_in or USUAL_LIFE_SECONDS))
        return timezone.now() + timedelta(seconds=life)


@dataclass(frozen=True)
class App:
    provider: Provider
    client_id: str
    client_secret: str = field(repr=False)
    tenant: str

    def url(self, pattern: str) -> str:
        return pattern.replace("{tenant}", self.tenant)

    def ask(self, **request: str) -> Answer:
        name = self.provider.name
        body = urlencode(request | {"client_id": self.client_id, "client_secret": self.client_secret})
        try:
            url = self.url(self.provider.token_url)
            response = fetch(
                url, method="POST", headers=_FORM, content=body.encode(), seconds=TIMEOUT_SECONDS
            )
        except Refused as error:
            raise Refused(f"The sign-in service of {name} is not answering. {error}") from error
        try:
            answer = Answer.model_validate_json(response.content)
        except ValidationError:
            answer = Answer()
        if response.status == HTTPStatus.OK and answer.access_token:
            return answer
        if response.status >= HTTPStatus.TOO_MANY_REQUESTS or not answer.error:
            raise Refused(f"The sign-in service of {name} is not answering (HTTP {response.status}).")
        said = quoted(answer.error_description or answer.error)
        if answer.error in _WRONG_APP:
            raise Refused(f"{name} refused the client ID or secret. The secret may have expired: {said}.")
        raise (GrantEnded if answer.error in _NEEDS_A_PERSON else Refused)(f"{name} refused: {said}.")


def app_of(mailbox: Mailbox) -> App:
    provider, key = provider_of(mailbox), mailbox.provider
    if mailbox.client_id:
        return App(provider, mailbox.client_id, mailbox.client_secret, mailbox.tenant or ANY_TENANT)
    tenant = mailbox.tenant or operator_setting(key, "TENANT") or ANY_TENANT
    return App(provider, operator_setting(key, "CLIENT_ID"), operator_setting(key, "CLIENT_SECRET"), tenant)


def operator_setting(provider_key: str, part: str) -> str:
    return settings.CONNECT_OAUTH_SECRETS.get(f"CONNECT_OAUTH_{provider_key.upper()}_{part}", "")


def purpose(mailbox: Mailbox) -> list[str]:
    """All that a consent is given for. If any of it changes, the tokens are not used."""
    app = app_of(mailbox)
    servers = [str(getattr(mailbox, name)) for names in SERVER_FIELDS.values() for name in names]
    return [mailbox.sign_in, app.url(app.provider.token_url), app.client_id, mailbox.login, *servers]
