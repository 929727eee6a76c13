import os
from pathlib import Path

from peerlight.jobs.schedule import BEAT_SCHEDULE

SECRET_KEY = "for tests only"
INSTALLED_APPS = [
    *("django.contrib.auth", "django.contrib.contenttypes", "django.contrib.messages", "django.contrib.sessions"),
    "campus",
    "peerlight.jobs",
    "peerlight.courses",
    *os.environ["CAMPUS_APPS"].split(),
]
MIDDLEWARE = [
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    *(["peerlight.lti.middleware.VisitMiddleware"] if "peerlight.lti" in INSTALLED_APPS else []),
]
CONTEXT = [
    "django.contrib.auth.context_processors.auth",
    "django.template.context_processors.request",
    "django.contrib.messages.context_processors.messages",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {"context_processors": CONTEXT},
    }
]
DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": ":memory:",
        "OPTIONS": {"transaction_mode": "IMMEDIATE"},
    }
}
AUTH_USER_MODEL = "campus.Scholar"
ROOT_URLCONF = "campus.urls"
STATIC_URL = "assets/"
MEDIA_ROOT = Path(os.environ["CAMPUS_FILES"])
CSRF_USE_SESSIONS = True

PEERLIGHT_USE_CELERY = True
CELERY_BROKER_URL = "memory://"
CELERY_BEAT_SCHEDULE = BEAT_SCHEDULE
