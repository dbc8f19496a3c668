"""The API as a whole: its routers, its errors and its docs page."""

from typing import Any

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.openapi.docs import DocsBase
from ninja.renderers import JSONRenderer
from pydantic_core import to_json

from audit.api import administering, checklists, diagnosing, operating, proofs, runs, tiers, videos
from audit.api.access import ApiKey
from audit.web.problems import CONTENT_TYPE, Problem, problem
from videoseek.errors import BadInputError


class _Docs(DocsBase):
    """Swagger UI from our own static files, with no inline script."""

    def render_page(self, request: HttpRequest, api: NinjaAPI, **options: Any) -> HttpResponse:
        return render(request, "api_docs.html", {"openapi": self.get_openapi_url(api, options)})


class _Json(JSONRenderer):
    """The same JSON as the command line gives; Django's encoder cuts times to milliseconds."""

    def render(self, request: HttpRequest, data: Any, *, response_status: int) -> bytes:
        return to_json(data)


class _Api(NinjaAPI):
    def get_openapi_operation_id(self, operation: Any) -> str:
        return str(operation.view_func.__name__)

    def get_openapi_schema(self, *args: Any, **options: Any) -> Any:
        schema = super().get_openapi_schema(*args, **options)
        schema["components"]["schemas"]["Problem"] = Problem.model_json_schema()
        content = {CONTENT_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
        for methods in schema["paths"].values():
            for operation in methods.values():
                operation["responses"]["default"] = {"description": "An error", "content": content}
        return schema


api = _Api(
    title="VideoSeek Audit",
    version="1",
    description="Upload a video, get a quote, ask, and collect a cited answer with its receipt.",
    auth=ApiKey(),
    docs=_Docs(),
    renderer=_Json(),
    urls_namespace="api",
)
for module in (videos, tiers, runs, diagnosing, checklists, operating, proofs, administering):
    api.add_router("", module.router)


@api.exception_handler(BadInputError)
def _refused(request: HttpRequest, error: BadInputError) -> HttpResponse:
    return problem(getattr(error, "status", 422), str(error), getattr(error, "code", "bad_input"))


@api.exception_handler(ValidationError)
def _invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    faults = [f"{each['loc'][-1]}: {each['msg']}." for each in error.errors[:5]]
    return problem(422, " ".join(faults), "bad_input")


@api.exception_handler(AuthenticationError)
def _unknown(request: HttpRequest, error: AuthenticationError) -> HttpResponse:
    return problem(401, "Send a live API key as `Authorization: Bearer KEY`.")


@api.exception_handler(HttpError)
def _malformed(request: HttpRequest, error: HttpError) -> HttpResponse:
    return problem(error.status_code, f"{error}.")


def _unavailable(request: HttpRequest, error: Any) -> HttpResponse:
    return problem(503, "The database is away; try again, with the same Idempotency-Key.")


for away in (OperationalError, InterfaceError):
    api.add_exception_handler(away, _unavailable)
