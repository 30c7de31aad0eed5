"""Django's settings. What an operator chooses is in `pubwatch.settings`, and what only the web app needs in `web`."""

INSTALLED_APPS = ["django.contrib.contenttypes", "django.contrib.auth", "django.contrib.sessions", "pubwatch.service"]
AUTH_USER_MODEL = "service.User"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = None  # any other value would change the whole process's time zone
USE_I18N = False
LOGGING_CONFIG = None

DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": ":memory:",  # until `database.opened` names the file
        "OPTIONS": {
            "init_command": "PRAGMA journal_mode=WAL",
            # A transaction that starts as a reader fails, without waiting, when another writes first.
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
        },
    }
}
