from django.urls import path

from audit.api.v1 import api
from audit.web.metrics import healthz, metrics

urlpatterns = [path("api/v1/", api.urls), path("healthz", healthz), path("metrics", metrics)]
