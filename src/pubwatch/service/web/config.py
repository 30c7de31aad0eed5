"""Django's settings for the web app. They are set only when it is served, so other commands load none of it."""

from pathlib import Path

from django.conf import settings as django_settings

from pubwatch.settings import Settings

HERE = Path(__file__).parent
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "pubwatch.service.web.middleware.content_security",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "pubwatch.service.web.middleware.local_time",
]
TEMPLATES = {
    "BACKEND": "django.template.backends.django.DjangoTemplates",
    "DIRS": [HERE / "templates"],
    "OPTIONS": {
        "builtins": ["pubwatch.service.web.filters", "django.templatetags.static"],
        "context_processors": [
            "django.template.context_processors.request",
            "django.contrib.auth.context_processors.auth",
            "django.contrib.messages.context_processors.messages",
        ],
    },
}


def configure(settings: Settings) -> None:
    values = {
        "PUBWATCH": settings,
        "ROOT_URLCONF": "pubwatch.service.web.urls",
        "MIDDLEWARE": MIDDLEWARE,
        "TEMPLATES": [TEMPLATES],
        "TIME_ZONE": "UTC",  # each request activates the operator's
        "SECRET_KEY": _secret_key(settings.home),
        "ALLOWED_HOSTS": ["localhost", "127.0.0.1", "[::1]"],
        "LOGIN_URL": "login",
        "LOGIN_REDIRECT_URL": "folder",
        "STATIC_URL": "/static/",
        "STATIC_ROOT": HERE / "static",
    }
    for name, value in values.items():
        setattr(django_settings, name, value)


def current() -> Settings:
    """The operator's settings that the app was configured with."""
    settings: Settings = getattr(django_settings, "PUBWATCH")  # noqa: B009
    return settings


def _secret_key(home: Path) -> str:
    from secrets import token_urlsafe

    if not (file := home / "secret-key").exists():
        file.touch(0o600)
        file.write_text(token_urlsafe(50))
    return file.read_text()
