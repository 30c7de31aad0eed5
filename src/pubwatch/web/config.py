"""Django's settings for the web app. They are set only when it is served, so other commands load none of it."""

from pathlib import Path
from urllib.parse import urlsplit

from django.conf import settings as django_settings
from django.core.checks import run_checks

from pubwatch.settings import DEFAULT_HOST, DEFAULT_PORT, Settings
from pubwatch.web import secret_key

HERE = Path(__file__).parent
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "pubwatch.web.middleware.content_security",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "pubwatch.web.middleware.no_store",
    "pubwatch.web.middleware.known_host",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "pubwatch.web.middleware.LoginRequired",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "pubwatch.web.middleware.local_time",
    "pubwatch.web.researchers.middleware.update_people",
]
TEMPLATES = {
    "BACKEND": "django.template.backends.django.DjangoTemplates",
    "DIRS": [HERE / "templates"],
    "OPTIONS": {
        "builtins": ["pubwatch.web.filters", "pubwatch.web.assets"],
        "context_processors": [
            "django.template.context_processors.request",
            "django.contrib.auth.context_processors.auth",
            "django.contrib.messages.context_processors.messages",
        ],
    },
}
PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
DAY = 24 * 60 * 60
#: How many days a password link stays valid.
LINK_DAYS = 3
#: The maximum size of a request body.
MAX_BODY_BYTES = 10 * 1024 * 1024


def configure(settings: Settings, served_at: str = f"http://{DEFAULT_HOST}:{DEFAULT_PORT}") -> None:
    """Apply the web app's Django settings. The data folder must exist."""
    url = settings.base_url or served_at
    values = {
        "PUBWATCH": settings,
        "PUBWATCH_URL": url,
        "ROOT_URLCONF": "pubwatch.web.urls",
        "APPEND_SLASH": False,
        "MIDDLEWARE": MIDDLEWARE,
        "TEMPLATES": [TEMPLATES],
        "TIME_ZONE": "UTC",  # each request activates the operator's time zone
        "SECRET_KEY": secret_key.load(settings.home),
        "ALLOWED_HOSTS": ["localhost", "127.0.0.1", "[::1]", _host(served_at), _host(url)],
        "CSRF_TRUSTED_ORIGINS": [url],
        "CSRF_COOKIE_HTTPONLY": True,
        "DATA_UPLOAD_MAX_MEMORY_SIZE": MAX_BODY_BYTES,
        "DATA_UPLOAD_MAX_NUMBER_FIELDS": 10_000,  # a box for each researcher of a large department
        "LOGIN_URL": "login",
        "AUTH_PASSWORD_VALIDATORS": PASSWORD_VALIDATORS,
        "PASSWORD_RESET_TIMEOUT": LINK_DAYS * DAY,
        "SESSION_COOKIE_AGE": 30 * DAY,
        "STATIC_URL": "/static/",
        "STATIC_ROOT": HERE / "static",
        "WHITENOISE_MAX_AGE": 365 * DAY,  # see `assets`
        **_transport(url),
    }
    for name, value in values.items():
        setattr(django_settings, name, value)


def current() -> Settings:
    """Return the operator's settings that the app was configured with."""
    settings: Settings = getattr(django_settings, "PUBWATCH")  # noqa: B009
    return settings


def base_url() -> str:
    """Return the base URL for absolute links. It never comes from a request, whose Host header can be forged."""
    url: str = getattr(django_settings, "PUBWATCH_URL")  # noqa: B009
    return url


def deployment_issues() -> list[str]:
    """Return a sentence for each warning from Django's deployment checks."""
    issues = run_checks(include_deployment_checks=True)
    return [f"{issue.id}: {issue.msg.partition('. ')[0].rstrip('.')}." for issue in issues]


def _transport(url: str) -> dict[str, object]:
    is_secure = url.startswith("https:")
    return {
        "SESSION_COOKIE_SECURE": is_secure,
        "CSRF_COOKIE_SECURE": is_secure,
        "SECURE_SSL_REDIRECT": is_secure,
        "SECURE_SSL_HOST": urlsplit(url).netloc,
        "SECURE_HSTS_SECONDS": 365 * DAY if is_secure else 0,
        "SECURE_HSTS_INCLUDE_SUBDOMAINS": is_secure,
        "SECURE_HSTS_PRELOAD": is_secure,
        # Send no referrer to other hosts. With "no-referrer", browsers would hide the origin from the CSRF check too.
        "SECURE_REFERRER_POLICY": "same-origin",
    }


def _host(url: str) -> str:
    host = urlsplit(url).hostname or ""
    return f"[{host}]" if ":" in host else host
