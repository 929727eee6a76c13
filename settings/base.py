"""Settings of the standalone site, all from the environment. docs/operating.md lists the variables."""

from datetime import timedelta
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

import environ
from django.conf import global_settings

from peerlight.conf import Options
from peerlight.jobs.schedule import BEAT_SCHEDULE

from .data_folder import IS_CHECKOUT, PACKAGE, data_folder, stored_secret
from .mail import mail_settings
from .operations.logs import logging_settings
from .operations.static_version import static_version

env = environ.Env()
DATA = data_folder()

DEBUG = env.bool("PEERLIGHT_DEBUG", False)
SECRET_KEY = env.str("PEERLIGHT_SECRET_KEY", "") or stored_secret(DATA)

# The public address, where a proxy stands in front. An https one turns on everything that needs TLS.
PEERLIGHT_URL = env.str("PEERLIGHT_URL", "").rstrip("/")
_public = urlsplit(PEERLIGHT_URL)
ALLOWED_HOSTS = ["127.0.0.1", "localhost", *filter(None, [_public.hostname])]
CSRF_TRUSTED_ORIGINS = [f"{_public.scheme}://{_public.netloc}"] if PEERLIGHT_URL else []
if _public.scheme == "https":
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_SSL_REDIRECT = SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    SECURE_REDIRECT_EXEMPT = ["^(healthz|readyz|metrics)$"]
# How many of our own proxies a request passes through. Each adds the address that it saw to X-Forwarded-For.
PEERLIGHT_PROXIES = env.int("PEERLIGHT_PROXIES", int(_public.scheme == "https"))
PEERLIGHT_WRITES_PER_MINUTE = env.int("PEERLIGHT_WRITES_PER_MINUTE", 600)
PEERLIGHT_METRICS_TOKEN = env.str("PEERLIGHT_METRICS_TOKEN", "")
# Apart from files. A pasted reading can be a million characters, each of several bytes.
DATA_UPLOAD_MAX_MEMORY_SIZE = 10 * 2**20

INSTALLED_APPS = [
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "peerlight.jobs",
    "peerlight.courses",
    "peerlight.lti",
    "tmpi_curation",
    "highlights",
    str(__package__),
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "tmpi_curation.live.beacon.beacon_first",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    f"{__package__}.operations.middleware.content_security_policy",
    f"{__package__}.operations.limits.WriteLimits",
    "axes.middleware.AxesMiddleware",
    "peerlight.lti.middleware.VisitMiddleware",
]
ROOT_URLCONF = f"{__package__}.urls"
WSGI_APPLICATION = f"{__package__}.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [(PACKAGE.parent if IS_CHECKOUT else PACKAGE) / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

if env.str("DATABASE_URL", ""):
    _database = env.db_url("DATABASE_URL")
else:
    _database = {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA / "peerlight.sqlite3"}
if "sqlite" in _database["ENGINE"]:
    # Without these, a class that answers together meets "database is locked".
    _database["OPTIONS"] = {"init_command": "PRAGMA journal_mode=WAL", "transaction_mode": "IMMEDIATE", "timeout": 30}
else:
    _database.setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
DATABASES = {"default": _database | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

MEDIA_ROOT = DATA / "files"
# The store's address and keys come from the usual AWS_ variables.
if _bucket := env.str("PEERLIGHT_S3_BUCKET", ""):
    STORAGES = global_settings.STORAGES | {
        "default": {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": {"bucket_name": _bucket}}
    }
STATIC_URL = "/static/" if DEBUG else f"/static/{static_version()}/"
WHITENOISE_IMMUTABLE_FILE_TEST = r"^/static/\w+/peerlight(_site)?/"
# Straight from the apps' folders, so that there is no collecting step to forget.
WHITENOISE_USE_FINDERS = True
# The font for maths. Its package is found without being imported.
if (_fonts := find_spec("ziamath")) and _fonts.origin:
    STATICFILES_DIRS = [("peerlight_site/fonts", Path(_fonts.origin).with_name("fonts"))]

LOGIN_URL = "login"
CSRF_FAILURE_VIEW = "peerlight.courses.web.expired_forms.csrf_failure"
LOGIN_REDIRECT_URL = "peerlight:home"
LOGOUT_REDIRECT_URL = "login"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", f"{__package__}.backends.AccountBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword")
] + [{"NAME": f"{__package__}.accounts.lockout.LiftedByNewPassword"}]
# By user and address together, and for a while only: a whole school can share one address.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_CLIENT_IP_CALLABLE = f"{__package__}.operations.limits.client_address"
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=10)
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "registration/locked.html"

# Such as smtp+tls://user:password@mail.example.org:587, or smtp+ssl:// for port 465. Without it, no mail is sent.
PEERLIGHT_SENDS_MAIL = bool(env.str("EMAIL_URL", ""))
vars().update(mail_settings(env.str("EMAIL_URL", "") or "smtp://localhost"))
DEFAULT_FROM_EMAIL = env.str("PEERLIGHT_EMAIL_FROM", f"peerlight@{_public.hostname or 'localhost'}")

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("fr", "Français")]
TIME_ZONE = env.str("PEERLIGHT_TIME_ZONE", "UTC")

CELERY_BROKER_URL = env.str("REDIS_URL", "")
# A request never waits on an absent broker: the job's row is there, and beat sends it again.
CELERY_BROKER_TRANSPORT_OPTIONS = {"max_retries": 0, "socket_connect_timeout": 0.5, "socket_timeout": 2}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BEAT_SCHEDULE = BEAT_SCHEDULE
CELERY_BEAT_SCHEDULE_FILENAME = str(DATA / "beat-schedule")

PEERLIGHT_USE_CELERY = bool(CELERY_BROKER_URL)
# Set by the demo command for the processes that it starts.
PEERLIGHT_DEMO = env.bool("PEERLIGHT_DEMO", False) and not PEERLIGHT_URL
PEERLIGHT_MIGRATE_ON_DEMAND = True
PEERLIGHT_NIGHTLY_HOUR = env.int("PEERLIGHT_NIGHTLY_HOUR", 3)
PEERLIGHT_SIGN_UP_URL_NAME = "sign_up"
PEERLIGHT_ENCODER = env.str("PEERLIGHT_ENCODER", Options.ENCODER)
PEERLIGHT_ENTAILMENT_MODEL = env.str("PEERLIGHT_ENTAILMENT_MODEL", Options.ENTAILMENT_MODEL)

REST_FRAMEWORK = {"DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema"}
SPECTACULAR_SETTINGS = {
    "TITLE": "Peerlight",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "COMPONENT_SPLIT_REQUEST": True,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}

LOGGING = logging_settings(debug=DEBUG)
