from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models
from django.db.models.functions import Lower

from accounts.secrets import EncryptedTextField

MOST_TOKEN_DAYS = 3650


class Role(models.TextChoices):
    UPLOADER = "uploader"
    REVIEWER = "reviewer"
    MANAGER = "manager"
    ADMIN = "admin"


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username__iexact=username)


class User(AbstractBaseUser):
    username = models.CharField(
        max_length=150, unique=True, validators=[UnicodeUsernameValidator()]
    )
    email = models.EmailField(blank=True)
    # Empty for someone who signed on through a provider, and has been given none.
    role = models.CharField(max_length=16, choices=Role, blank=True)
    # A provider's groups gave the role, and so can take it away.
    role_is_mapped = models.BooleanField(default=False)
    is_active = models.BooleanField(default=True)
    # Names of the document types that this person may see. Empty means all.
    only_types = models.JSONField(default=list, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    # Changing it ends every session of this person.
    session_salt = models.CharField(max_length=32, blank=True)

    objects = UserManager()

    USERNAME_FIELD = "username"
    REQUIRED_FIELDS = ["role"]

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("username"),
                name="one_user_per_name",
                violation_error_message="A user with that name already exists.",
            )
        ]

    def _get_session_auth_hash(self, secret: str | None = None) -> str:
        return super()._get_session_auth_hash(secret) + self.session_salt  # type: ignore[misc]

    @property
    def manages(self) -> bool:
        return self.role in (Role.MANAGER, Role.ADMIN)

    @property
    def type_limit(self) -> list[str]:
        """The only types that this person sees, or nothing if they see all. Admins see all."""
        return [] if self.role == Role.ADMIN else self.only_types


class Token(models.Model):
    """An API token. Only its hash is kept, and its first characters to recognise it by."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    label = models.CharField(max_length=100, blank=True)
    prefix = models.CharField(max_length=12)
    digest = models.CharField(max_length=64, unique=True)
    # Names the form that asked for it, so that sending that form again makes no second token.
    request = models.UUIDField(null=True, unique=True)
    expires_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)


class SignInPolicy(models.Model):
    """There is one row, or none for the defaults."""

    needs_second_factor = models.BooleanField(default=False)


class IdentityProvider(models.Model):
    """An OpenID Connect provider that people sign in through."""

    name = models.CharField(max_length=40, unique=True)
    issuer = models.CharField(max_length=500)
    client_id = models.CharField("client ID", max_length=191)
    client_secret = EncryptedTextField()
    groups_claim = models.CharField(max_length=100, default="groups")

    def __str__(self) -> str:
        return self.name


class GroupMapping(models.Model):
    provider = models.ForeignKey(IdentityProvider, models.CASCADE, related_name="mappings")
    group = models.CharField(max_length=300)
    role = models.CharField(max_length=16, choices=Role)
    only_types = models.JSONField(default=list, blank=True)


class Change(models.Model):
    """One change to settings, people or models. No author means the service or its command line."""

    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    description = models.TextField()
    at = models.DateTimeField(auto_now_add=True)
