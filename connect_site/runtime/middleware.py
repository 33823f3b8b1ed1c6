"""What comes before Django's redirect to https."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.urls import resolve
from django.utils.deprecation import MiddlewareMixin

MONITORED = ("/healthz", "/metrics")


class MonitoringMiddleware(MiddlewareMixin):
    """A monitor calls each machine by its own address, over plain HTTP, and also when sessions are away."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        return resolve(request.path).func(request) if request.path in MONITORED else None


class UntrustedProxyMiddleware(MiddlewareMixin):
    """Names the fault where a redirect to https would go round for ever."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        if not settings.SECURE_SSL_REDIRECT or request.is_secure():
            return None
        scheme = request.headers.get("X-Forwarded-Proto")
        if scheme == "https":
            fix = f"add the proxy's address, {request.META.get('REMOTE_ADDR')}, to CONNECT_TRUSTED_PROXIES"
        elif not scheme and "X-Forwarded-For" in request.headers:
            fix = "have the proxy set the header X-Forwarded-Proto"
        else:
            return None
        words = f"Connect cannot tell that this request came over https. Whoever runs it must {fix}.\n"
        return HttpResponseBadRequest(words, content_type="text/plain")
