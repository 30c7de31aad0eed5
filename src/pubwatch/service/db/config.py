"""Django's settings. The operator's are in `pubwatch.settings`, and the web app's in `pubwatch.web.config`."""

INSTALLED_APPS = ["django.contrib.contenttypes", "django.contrib.auth", "django.contrib.sessions", "pubwatch.service"]
AUTH_USER_MODEL = "service.User"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = None  # any other value would change the whole process's time zone
USE_I18N = False
LOGGING_CONFIG = None

#: A placeholder until `database.open_database` sets the real one.
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
