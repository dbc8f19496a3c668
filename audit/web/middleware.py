import logging
import time
from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest
from django.http.response import HttpResponseBase

from audit.web import problems
from audit.web.metrics import REQUEST_SECONDS

Handler = Callable[[HttpRequest], HttpResponseBase]

logger = logging.getLogger(__name__)

_MOST_BYTES_FROM_A_STRANGER = 64_000


def log_requests(handle: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        began = time.perf_counter()
        response = handle(request)
        seconds = time.perf_counter() - began
        # The pattern, since a path or a query may hold a token or a search.
        route = request.resolver_match.route if request.resolver_match else ""
        REQUEST_SECONDS.labels(route, response.status_code).observe(seconds)
        facts = {"method": request.method, "route": route, "status": response.status_code}
        logger.info("request", extra=facts | {"ms": round(seconds * 1000, 1)})
        return response

    return middleware


def guard_responses(handle: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = handle(request)
        is_shaped = response.get("Content-Type") == problems.CONTENT_TYPE
        if request.path.startswith("/api/") and response.status_code >= 400 and not is_shaped:
            kept = {name: response[name] for name in ("Allow", "Content-Range") if name in response}
            response = problems.problem(response.status_code)
            for name, value in kept.items():
                response[name] = value
        # What is erased here must not live on in a cache.
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    return middleware


def refuse_unwanted_bodies(handle: Handler) -> Handler:
    """Before anything reads them. The API checks its keys before it reads, too."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.path != "/healthz":  # A load balancer calls it by address.
            request.get_host()  # Refuses a name that is not ours, as in DNS rebinding.
        declared = request.headers.get("Content-Length", "")
        size = int(declared) if declared.isdecimal() else 0
        if "chunked" in request.headers.get("Transfer-Encoding", ""):
            return problems.problem(411, "Send the body with a Content-Length.")
        if size > settings.MAX_UPLOAD_BYTES:
            most = settings.MAX_UPLOAD_BYTES / 1e9
            return problems.problem(413, f"Uploads are limited to {most:g} GB.", "too_large")
        is_for_pages = not request.path.startswith("/api/")
        if is_for_pages and size > _MOST_BYTES_FROM_A_STRANGER and request.user.is_anonymous:
            return problems.problem(401, "Sign in before you upload.")
        return handle(request)

    return middleware
