"""Defaults for one machine. Environment variables scale it out; see docs/deployment.md."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.utils.csp import CSP
from django.utils.functional import lazy
from platformdirs import user_data_path

from audit.generated_secrets import generated_secret

env = environ.Env()

HOME = Path(env.str("VIDEOSEEK_HOME", "") or user_data_path("videoseek")).expanduser().absolute()
LEASE_SECONDS = env.float("VIDEOSEEK_LEASE_SECONDS", 30)
MIN_RETENTION_DAYS = env.float("VIDEOSEEK_MIN_RETENTION_DAYS", 0)
MAX_RETENTION_DAYS = env.float("VIDEOSEEK_MAX_RETENTION_DAYS", 0)

DEBUG = False
USE_TZ = True
USE_I18N = False
TIME_ZONE = env.str("VIDEOSEEK_TIME_ZONE", "UTC")

INSTALLED_APPS = [
    "audit",
    "audit.ledger",
    "audit.accounts",
    "audit.runs",
    "audit.evaluation",
    "audit.checklists",
    "dashboard",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
]

DATABASES: dict[str, dict[str, Any]] = {
    "default": env.db_url("DATABASE_URL")
    if env.str("DATABASE_URL", "")
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": HOME / "videoseek.sqlite3"}
}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        # Without recursive triggers, INSERT OR REPLACE slips past the ban on deleting.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; "
        "PRAGMA recursive_triggers=ON; PRAGMA secure_delete=ON",
    }
else:
    DATABASES["default"]["CONN_HEALTH_CHECKS"] = True
    DATABASES["default"].setdefault("OPTIONS", {})["pool"] = {"min_size": 1, "max_size": 24}

BROKER_URL = env.str("CELERY_BROKER_URL", "")
# Counts requests. Several web processes must count together, so they do it in Redis.
CACHES = {
    "default": {"BACKEND": "django.core.cache.backends.redis.RedisCache", "LOCATION": BROKER_URL}
    if BROKER_URL
    else env.cache_url_config("locmemcache://?MAX_ENTRIES=100000")
}

STORAGES: dict[str, dict[str, Any]] = {
    "default": {"BACKEND": "audit.storage.DurableStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if bucket := env.str("VIDEOSEEK_S3_BUCKET", ""):
    STORAGES["default"] = {
        "BACKEND": "audit.s3.SharedS3Storage",
        "OPTIONS": {"bucket_name": bucket, "max_memory_size": 8 << 20},
    }
MEDIA_ROOT = HOME / "files"
FILE_UPLOAD_HANDLERS = ["django.core.files.uploadhandler.TemporaryFileUploadHandler"]
# Beside the stored files, so that keeping an upload is a rename and not a second copy.
FILE_UPLOAD_TEMP_DIR = HOME / "incoming"
MAX_UPLOAD_BYTES = int(env.float("VIDEOSEEK_MAX_UPLOAD_GB", 20) * 1e9)

SECRET_KEY = env.str("VIDEOSEEK_SECRET_KEY", "") or lazy(generated_secret, str)("django")
PUBLIC_URL = env.str("VIDEOSEEK_URL", "").rstrip("/")
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", *filter(None, [urlsplit(PUBLIC_URL).hostname])]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = PUBLIC_URL.startswith("https:")
SESSION_COOKIE_AGE = 12 * 3600
SECURE_CSP = {
    "default-src": [CSP.SELF],
    "img-src": [CSP.SELF, "data:"],
    "base-uri": [CSP.NONE],
    "form-action": [CSP.SELF],
    "frame-ancestors": [CSP.NONE],
    "object-src": [CSP.NONE],
}
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "UserAttributeSimilarity")
]
CSRF_FAILURE_VIEW = "dashboard.views.errors.stale_form"
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "/"
LOGOUT_REDIRECT_URL = "sign-in"

ROOT_URLCONF = "dashboard.urls"
MIDDLEWARE = [
    "audit.web.middleware.log_requests",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "audit.web.middleware.guard_responses",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "audit.web.middleware.refuse_unwanted_bodies",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
]
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True
# The API's docs page, found without importing the package, which every command would pay for.
_NINJA = Path(str(getattr(find_spec("ninja"), "origin", ""))).parent
STATICFILES_DIRS = [_NINJA / "static"]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # The wheel ships the folder inside the package.
        "DIRS": [Path(__file__).parent / "templates", Path(__file__).parent.parent / "templates"],
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
