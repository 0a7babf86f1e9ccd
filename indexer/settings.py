"""Django's settings. The defaults are safe to serve with; a few variables change them."""

from datetime import timedelta
from pathlib import Path

from indexer import environment

HOME = environment.data_folder()
SECRET_KEY = environment.secret_key(HOME)
DATABASES = {"default": environment.database(HOME)}
QUEUE_URL = environment.queue_url()
DEBUG = False

# A wheel carries templates/, static/, locale/ and fixtures/ inside the package.
_package = Path(__file__).resolve().parent
ASSETS = _package if (_package / "templates").is_dir() else _package.parent

INSTALLED_APPS = [
    "indexer",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
]
MIDDLEWARE = [
    "corsheaders.middleware.CorsMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "indexer.views.site.middleware.content_security_policy",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "indexer.views.site.middleware.request_log",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "indexer.views.site.middleware.request_limits",
    "indexer.views.site.middleware.SignInMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "indexer.views.site.middleware.actions_lead_to_pages",
    "django_htmx.middleware.HtmxMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "indexer.urls"
WSGI_APPLICATION = "indexer.wsgi.application"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

_loaders = [
    "django.template.loaders.filesystem.Loader",
    "django.template.loaders.app_directories.Loader",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates", environment.package_folder("ninja") / "templates"],
        "OPTIONS": {
            "loaders": [
                (
                    "template_partials.loader.Loader",
                    [("django.template.loaders.cached.Loader", _loaders)],
                )
            ],
            # As an app, it would import Django's admin for every command.
            "libraries": {"partials": "template_partials.templatetags.partials"},
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]

# Files are served from where they are installed, so that there is nothing to collect.
STATIC_URL = "/static/"
STATICFILES_DIRS = [
    ASSETS / "static",
    ("vis", environment.package_folder("pyvis") / "lib" / "vis-9.1.2"),
    # Importing ninja as an app would slow the start of every command.
    ("ninja", environment.package_folder("ninja") / "static" / "ninja"),
]
WHITENOISE_USE_FINDERS = True

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("fr", "Français")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LOCALE_PATHS = [ASSETS / "locale"]
TIME_ZONE = environment.time_zone()

# Signing in
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "/"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
# By name and address together: an office shares one address.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=5)
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked_out.html"
CSRF_FAILURE_VIEW = "indexer.views.site.errors.stale_form"

# Limits
MAX_UPLOAD_BYTES = 1024 * 2**20
DATA_UPLOAD_MAX_MEMORY_SIZE = 32 * 2**20
DATA_UPLOAD_MAX_NUMBER_FILES = 5000

# Jobs
JOB_HEARTBEAT_SECONDS = 0.5
JOB_LEASE_SECONDS = environment.lease_seconds()

# The network
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
PUBLIC_URL = ""
if _url := environment.public_url():
    PUBLIC_URL = _url.geturl()
    ALLOWED_HOSTS.append(_url.netloc.removesuffix(f":{_url.port}"))
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
    if _url.scheme == "https":
        SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = True
        SECURE_SSL_REDIRECT = SECURE_HSTS_INCLUDE_SUBDOMAINS = True
        SECURE_SSL_HOST = _url.netloc
        SECURE_REDIRECT_EXEMPT = ["^health/?$"]
        SECURE_HSTS_SECONDS = 365 * 24 * 3600
        # Entering browsers' preload lists binds a whole institution's domain for years.
        SILENCED_SYSTEM_CHECKS = ["security.W021"]

# Any page may call the API with a token. A browser sends it no cookie, nor would one count.
CORS_URLS_REGEX = "^/v1(/|$)"
CORS_ALLOW_ALL_ORIGINS = True
CORS_ALLOW_METHODS = ["GET", "POST"]
CORS_EXPOSE_HEADERS = ["Allow", "WWW-Authenticate"]

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "indexer": {"level": "INFO"},
        # It warns of each job that a stopped worker hands back.
        "huey": {"level": "ERROR"},
        # Their warnings repeat what the line for each request says.
        "django.request": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
        "django.security.DisallowedHost": {"level": "CRITICAL"},
    },
}
