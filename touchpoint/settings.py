"""Django settings. docs/reference/settings.md lists each environment variable read here."""

import dataclasses
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ

from reading.limits import Limits
from touchpoint.data_folder import data_folder, secret_key

env = environ.Env()
PACKAGE_DIR = Path(__file__).parent
DATA_DIR = data_folder()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)

SECRET_KEY = env.str("TOUCHPOINT_SECRET_KEY", "") or secret_key(DATA_DIR)
DEBUG = False

PUBLIC_URL = env.str("TOUCHPOINT_URL", "").rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("TOUCHPOINT_HOSTS", default=[])]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https://"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.humanize",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "accounts",
    "documents",
    "lists",
    "extraction",
    "extraction.language_models",
    "delivery",
    "verification",
    "metrics",
    "workflow",
    "touchpoint",
    # After `accounts`, whose templates replace some of theirs.
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "touchpoint.middleware.protective_headers",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "accounts.access.DenyByDefaultMiddleware",
    "accounts.sign_in.second_factor.SecondFactorMiddleware",
    "touchpoint.errors.DatabaseLimitsMiddleware",
    "touchpoint.errors.ApiAddressMiddleware",
]
ROOT_URLCONF = "touchpoint.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "touchpoint.navigation.navigation",
            ],
            "builtins": [
                "django.templatetags.static",
                "django.contrib.humanize.templatetags.humanize",
                "documents.templatetags.shares",
            ],
        },
    }
]

DATABASES: dict[str, Any] = {
    "default": env.db_url_config(env.str("DATABASE_URL"))
    if env.str("DATABASE_URL", "")
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "touchpoint.sqlite3"}
}
DATABASES["default"] |= {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["OPTIONS"] = {
        # A deferred transaction that later writes fails at once, whatever the timeout.
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
    }
else:
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 10)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
PASSWORD_RESET_TIMEOUT = 3600
ACCOUNT_ADAPTER = "accounts.sign_in.passwords.AccountAdapter"
ACCOUNT_SIGNUP_FIELDS = ["username*", "password1*"]
ACCOUNT_UNIQUE_EMAIL = ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_EMAIL_SUBJECT_PREFIX = "[Touchpoint] "
ACCOUNT_SESSION_REMEMBER = True
# A whole office can share one address.
ACCOUNT_RATE_LIMITS = {"login": "300/m/ip", "login_failed": "100/10m/ip,10/10m/key"}
MFA_ADAPTER = "accounts.sign_in.second_factor.SecondFactorAdapter"
MFA_SUPPORTED_TYPES = ["totp", "webauthn", "recovery_codes"]
MFA_TOTP_ISSUER = "Touchpoint"
MFA_TOTP_TOLERANCE = 1
MFA_ALLOW_UNVERIFIED_EMAIL = True
# Browsers allow passkeys without TLS on localhost alone.
MFA_WEBAUTHN_ALLOW_INSECURE_ORIGIN = not PUBLIC_URL.startswith("https://")
SOCIALACCOUNT_ADAPTER = "accounts.sign_in.providers.ProviderAdapter"
CACHES = {
    # Every web process counts wrong passwords here.
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "accounts_cache",
        "OPTIONS": {"MAX_ENTRIES": 1_000_000},
    },
    "process": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"},
}

SENDS_EMAIL = bool(env.str("EMAIL_URL", ""))
if SENDS_EMAIL:
    globals().update(env.email_url("EMAIL_URL"))
else:
    EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = env.str(
    "TOUCHPOINT_EMAIL_FROM", f"touchpoint@{ALLOWED_HOSTS[-1] if PUBLIC_URL else 'localhost'}"
)

USE_I18N = False
TIME_ZONE = env.str("TOUCHPOINT_TIME_ZONE", "UTC")

STATIC_URL = "/static/"
# Assets are served from the installed packages, so there is no collecting step.
WHITENOISE_USE_FINDERS = True
STORAGES: dict[str, Any] = {
    "default": {
        "BACKEND": "documents.storage.DurableStorage",
        "OPTIONS": {"location": DATA_DIR / "files"},
    },
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if bucket := env.str("TOUCHPOINT_S3_BUCKET", ""):
    STORAGES["default"] = {
        "BACKEND": "storages.backends.s3.S3Storage",
        "OPTIONS": {
            "bucket_name": bucket,
            "endpoint_url": env.str("TOUCHPOINT_S3_ENDPOINT", "") or None,
        },
    }

LIMITS = Limits(
    **{
        limit.name: env.int(f"TOUCHPOINT_MAX_{limit.name.upper()}", getattr(Limits(), limit.name))
        for limit in dataclasses.fields(Limits)
    }
)
MAX_REQUEST_BYTES = env.int("TOUCHPOINT_MAX_REQUEST_BYTES", 4 * 1024**3)
# The batch limit refuses with a clearer message, so Django's own sits just above it.
DATA_UPLOAD_MAX_NUMBER_FILES = LIMITS.batch_files + 10
DATA_UPLOAD_MAX_NUMBER_FIELDS = LIMITS.batch_files + 10_000
DATA_UPLOAD_MAX_MEMORY_SIZE = 32 * 1024**2
FILE_UPLOAD_HANDLERS = ["workflow.intake.uploads.SharedSpoolHandler"]

API_REQUESTS_PER_MINUTE = env.int("TOUCHPOINT_API_REQUESTS_PER_MINUTE", 12_000)
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "accounts.tokens.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": [
        "accounts.access.HasRole",
        "touchpoint.api_queries.KnownQuery",
    ],
    "DEFAULT_THROTTLE_CLASSES": ["accounts.throttling.ApiThrottle"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_PAGINATION_CLASS": "documents.api.paging.Pagination",
    "DEFAULT_SCHEMA_CLASS": "touchpoint.api_schema.ViewSchema",
    "EXCEPTION_HANDLER": "touchpoint.errors.api_error",
    "URL_FORMAT_OVERRIDE": None,
    # The OpenAPI file describes the routes, so OPTIONS need not.
    "DEFAULT_METADATA_CLASS": None,
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Touchpoint API",
    "VERSION": "1",
    "DESCRIPTION": (
        "Upload documents with `POST batches/`, poll `batches/{id}/` until it is `ready`, review "
        "them, and fetch the data from an export, the feed or a webhook. Send "
        "`Authorization: Token …` with each request."
    ),
    "POSTPROCESSING_HOOKS": [
        "drf_spectacular.hooks.postprocess_schema_enums",
        "touchpoint.api_docs.describe_errors",
    ],
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_NAME_OVERRIDES": {"ModelStatusEnum": "extraction.models.Status"},
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}

REDIS_URL = env.str("REDIS_URL", "")
HEARTBEAT_FILE = env.str("TOUCHPOINT_HEARTBEAT_FILE", "")
WATCH_ROOT = Path(env.str("TOUCHPOINT_WATCH_ROOT", "") or DATA_DIR / "watched")
LANGUAGE_MODEL = {
    name: value
    for name in (
        "provider",
        "url",
        "model",
        "key",
        "images",
        "input_price",
        "output_price",
        "monthly_budget",
    )
    if (value := env.str(f"TOUCHPOINT_LLM_{name.upper()}", ""))
}
LANGUAGE_MODEL_CALLS = env.int("TOUCHPOINT_LLM_CALLS", 4)
JOB_STALL_SECONDS = env.int("TOUCHPOINT_JOB_STALL_SECONDS", 120)

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"()": "touchpoint.logs.DiscreetFormatter"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": env.str("TOUCHPOINT_LOG_LEVEL", "WARNING").upper()},
    # A refused request is routine, and its path can hold the set-up link's secret.
    "loggers": {"django.request": {"level": "ERROR"}, "waitress.queue": {"level": "ERROR"}},
}
