"""Defaults for one machine. Environment variables scale it out; see docs/deployment.md."""

from pathlib import Path
from typing import Any

import environ
from platformdirs import user_data_path

env = environ.Env()

HOME = Path(env.str("VIDEOSEEK_HOME", "") or user_data_path("videoseek")).expanduser().absolute()
LEASE_SECONDS = env.float("VIDEOSEEK_LEASE_SECONDS", 30)
MIN_RETENTION_DAYS = env.float("VIDEOSEEK_MIN_RETENTION_DAYS", 0)
MAX_RETENTION_DAYS = env.float("VIDEOSEEK_MAX_RETENTION_DAYS", 0)

DEBUG = False
USE_TZ = True
USE_I18N = False
TIME_ZONE = env.str("VIDEOSEEK_TIME_ZONE", "UTC")
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = ["audit", "audit.ledger", "audit.accounts", "audit.runs", "audit.evaluation"]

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

STORAGES = {"default": {"BACKEND": "audit.storage.DurableStorage"}}
MEDIA_ROOT = HOME / "files"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [Path(__file__).parent / "templates", Path(__file__).parent.parent / "templates"],
    }
]
# Beside the stored files, so that keeping an upload is a rename and not a second copy.
FILE_UPLOAD_TEMP_DIR = HOME / "incoming"
