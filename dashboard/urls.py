from django.contrib.auth.views import LogoutView
from django.urls import include, path
from django.views.generic import RedirectView

from dashboard import entering
from dashboard.views import projects

urlpatterns = [
    path("", RedirectView.as_view(url="/api/v1/docs")),
    path("sign-in", entering.SignIn.as_view(), name="sign-in"),
    path("sign-out", LogoutView.as_view(), name="sign-out"),
    path("set-up/<str:token>", entering.set_up),
    path("password/<int:user_id>/<str:token>", entering.choose_password),
    path("project", projects.switch, name="switch-project"),
    path("", include("audit.urls")),
]
