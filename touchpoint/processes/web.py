"""The web server."""

import ipaddress
import os
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver
from waitress.server import create_server

from touchpoint.commands import CommandError

THREADS = 8


def admit_host(host: str) -> None:
    """Before settings load: someone who opens the service to the network means it to answer."""
    if not _is_loopback(host) and not os.environ.get("TOUCHPOINT_URL"):
        os.environ.setdefault("TOUCHPOINT_HOSTS", "*")
    elif host != "localhost":
        os.environ.setdefault("TOUCHPOINT_HOSTS", host)


def listen(host: str, port: int) -> Any:
    """Open the port. Requests are answered once the server's `run` is called."""
    behind_proxy = {
        "trusted_proxy": "*",
        "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto",
    }
    application = get_wsgi_application()
    get_resolver().url_patterns  # noqa: B018  Loaded now, so that the first request is quick.
    try:
        return create_server(
            application,
            host=host,
            port=port,
            threads=THREADS,
            ident="Touchpoint",
            connection_limit=900,
            asyncore_use_poll=True,
            recv_bytes=256 * 1024,
            max_request_body_size=settings.MAX_REQUEST_BYTES,
            **(behind_proxy if settings.PUBLIC_URL.startswith("https://") else {}),
        )
    except (OSError, ValueError, OverflowError) as error:
        cause = getattr(error, "strerror", None) or error
        raise CommandError(f"Cannot listen on {host}, port {port}: {cause}. Try --port.") from error


def announce(server: Any, host: str) -> None:
    from accounts.first_admin import setup_path

    port = getattr(server, "effective_port", None) or server.effective_listen[0][1]
    shown = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    address = settings.PUBLIC_URL or f"http://{f'[{shown}]' if ':' in shown else shown}:{port}"
    print(f"Touchpoint is running at {address}/ with its data in {settings.DATA_DIR}", flush=True)
    if path := setup_path():
        print(f"Create the admin with this one-time link: {address}{path}", flush=True)


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
