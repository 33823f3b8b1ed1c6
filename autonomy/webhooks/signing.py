"""The three headers of https://www.standardwebhooks.com."""

import hmac
from base64 import b64decode, b64encode

from django.utils import timezone

from autonomy.models.webhooks import SECRET_PREFIX, Delivery, Webhook


def headers_for(delivery: Delivery, webhook: Webhook) -> dict[str, str]:
    now, secrets = timezone.now(), [webhook.secret]
    if webhook.old_secret_until and webhook.old_secret_until > now:
        secrets.append(webhook.old_secret)
    timestamp = str(int(now.timestamp()))
    signed = f"{delivery.pk}.{timestamp}.{delivery.body}".encode()
    return {
        "webhook-id": str(delivery.pk),
        "webhook-timestamp": timestamp,
        "webhook-signature": " ".join(_signature(secret, signed) for secret in secrets),
    }


def _signature(secret: str, signed: bytes) -> str:
    key = b64decode(secret.removeprefix(SECRET_PREFIX))
    return f"v1,{b64encode(hmac.digest(key, signed, 'sha256')).decode()}"
