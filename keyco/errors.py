"""The errors that keyco reports to its users."""

import errno


class KeycoError(Exception):
    """Something that the user can put right. Its message is one line that names the cause."""


def is_disk_full(error: BaseException) -> bool:
    """Whether a write found no room, which is no fault of the file that was being read."""
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
