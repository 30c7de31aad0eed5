"""The routes."""

from django.contrib.auth.decorators import login_not_required
from django.urls import URLPattern, include, path, re_path
from django.views.decorators.csrf import csrf_exempt

from pubwatch.web.api import docs
from pubwatch.web.api.errors import json_errors, not_found
from pubwatch.web.api.root import api

operations = [route for route in api.urls[0] if isinstance(route, URLPattern) and route.name != "api-root"]
for route in operations:  # these require a token instead of a log-in
    route.callback = login_not_required(json_errors(route.callback))

urlpatterns = [
    path("api/docs", docs.page, name="api-docs"),
    path("api/v1/openapi.json", docs.document, name="api-schema"),
    path("api/v1/", include((operations, "api"))),
    re_path(r"^api/v1/", login_not_required(csrf_exempt(not_found)), name="api-nowhere"),
]
