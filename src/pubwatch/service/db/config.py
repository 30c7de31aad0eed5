"""Django's settings. What an operator chooses is in `pubwatch.settings`, and what only the web app needs in `web`."""

INSTALLED_APPS = ["django.contrib.contenttypes", "django.contrib.auth", "django.contrib.sessions", "pubwatch.service"]
AUTH_USER_MODEL = "service.User"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = None  # any other value would change the whole process's time zone
USE_I18N = False
LOGGING_CONFIG = None

#: Until `database.opened` names the real one.
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
