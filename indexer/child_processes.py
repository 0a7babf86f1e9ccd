"""Commands that a server runs beside itself, since a thread would slow every page."""

import os
import signal
import subprocess
import sys
import threading


def spawn(command: str, *arguments: str) -> subprocess.Popen[bytes]:
    """Start a command with `--embedded`, which is to make it call `stop_with_parent`."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "indexer", command, "--embedded", *arguments],
        stdin=subprocess.PIPE,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
        # Ctrl+C is for the server, which then stops its children.
        start_new_session=True,
    )


def stop_with_parent() -> None:
    """In the child: stop when the pipe from the server closes, as it does even on a kill."""

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=watch, daemon=True).start()
