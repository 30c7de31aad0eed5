"""The routes."""

from django.contrib.auth.decorators import login_not_required
from django.urls import URLPattern, include, path, re_path
from django.views.decorators.csrf import csrf_exempt

from pubwatch.web.api import docs
from pubwatch.web.api.errors import nowhere, refusing_in_json
from pubwatch.web.api.root import api

operations = [route for route in api.urls[0] if isinstance(route, URLPattern) and route.name != "api-root"]
for route in operations:  # each asks for a token in place of a log-in
    route.callback = login_not_required(refusing_in_json(route.callback))

urlpatterns = [
    path("api/docs", docs.page, name="api-docs"),
    path("api/v1/openapi.json", docs.document, name="api-schema"),
    path("api/v1/", include((operations, "api"))),
    re_path(r"^api/v1/", login_not_required(csrf_exempt(nowhere)), name="api-nowhere"),
]
