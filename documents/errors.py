"""The failures that are nobody's bug: refusals written for the user, and outages."""

import errno
from typing import Any

from django.db import InterfaceError, OperationalError

STORAGE_FAULTS = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EIO, errno.ESTALE}


class Refused(Exception):
    """The request cannot be met as it stands. `details` join the message in an API answer."""

    status = 400

    def __init__(self, message: str, **details: Any) -> None:
        super().__init__(message)
        self.details = details


class Forbidden(Refused):
    """The person's role allows the route, but not this use of it."""

    status = 403


class Conflict(Refused):
    """The request was made against a state that no longer holds."""

    status = 409


def is_outage(error: BaseException) -> bool:
    """The database, the disk or the file store is unavailable, whatever the work was."""
    if isinstance(error, OSError) and error.errno in STORAGE_FAULTS:
        return True
    # By name, because the S3 client is an optional extra.
    from_s3 = type(error).__module__.startswith(("botocore.", "boto3."))
    return from_s3 or isinstance(error, OperationalError | InterfaceError)
