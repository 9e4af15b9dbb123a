"""One Celery worker process, as the supervisor starts it: `python -m` this, with a queue's name.

It runs tasks in its main thread. The supervisor is its pool, and so learns which job killed it.
"""

import os
import sys
import threading


def main(queue: str) -> None:
    # Reviewers come first when the cores are shared.
    os.nice(10)
    threading.Thread(target=_exit_with_supervisor, daemon=True).start()

    from touchpoint.startup import set_up_django

    set_up_django()
    from touchpoint.celery import app

    app.Worker(
        queues=[queue],
        hostname=f"{queue}-{os.getpid()}@touchpoint",
        pool_cls="solo",
        concurrency=1,
        quiet=True,
        redirect_stdouts=False,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()


def _exit_with_supervisor() -> None:
    # The supervisor holds the other end of this pipe, so it closes however that process ends.
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if __name__ == "__main__":
    main(sys.argv[1])
