"""Posting to an address that a user gave, without letting it reach into the private network."""

import http.client
import socket
import ssl
import threading
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import NamedTuple
from urllib.parse import urlsplit

from django.utils.encoding import iri_to_uri

from documents.errors import Refused

CONNECT_SECONDS = 5
ANSWER_SECONDS = 15
MOST_ADDRESSES = 4
_PORTS = {"http": 80, "https": 443}
_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")
# Cloud machines get their credentials from link-local addresses, and from these.
_CREDENTIAL_SERVICES = [
    ip_network(network)
    for network in (
        "168.63.129.16/32",  # Azure
        "192.0.0.0/24",  # Oracle, in a block that is reserved for protocols
        "100.100.100.0/24",  # Alibaba
        "fd00:ec2::/32",  # Amazon
        "fd20:ce::/32",  # Google
        "fd00:c1::a9fe:a9fe/128",  # Oracle
        "fd00:42::42/128",  # Scaleway
        "fd00:a9fe:a9fe::1/128",  # Akamai
    )
]
MOST_ANSWER_BYTES = 2000


class Endpoint(NamedTuple):
    secure: bool
    host: str
    port: int
    target: str


class HttpAnswer(NamedTuple):
    status: int
    retry_after: str
    # The start of the body, where the request was refused.
    text: str = ""


def parse_url(url: str) -> Endpoint:
    try:
        parts = urlsplit(url)
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError as error:
        raise Refused("This is not a web address.") from error
    if parts.scheme not in _PORTS or not host or not url.isprintable() or " " in url:
        raise Refused("The address must look like https://example.com/hook, with no spaces.")
    if parts.username is not None:
        raise Refused("The address must hold no user name. Check the signature instead.")
    target = iri_to_uri((parts.path or "/") + (f"?{parts.query}" if parts.query else ""))
    return Endpoint(parts.scheme == "https", host, port or _PORTS[parts.scheme], target)


def checked_addresses(endpoint: Endpoint, *, allow_private: bool) -> list[str]:
    """Every address of the host, if all are allowed. Raises OSError where it has none."""
    found = socket.getaddrinfo(endpoint.host, endpoint.port, type=socket.SOCK_STREAM)
    addresses = list(dict.fromkeys(str(info[4][0]) for info in found))
    for text in addresses:
        address = _unwrapped(ip_address(text))
        if (
            address.is_link_local
            or address.is_multicast
            or address.is_unspecified
            or any(address in network for network in _CREDENTIAL_SERVICES)
        ):
            raise Refused(f"This leads to {text}, where no webhook may be sent.")
        is_public = address.is_global and (address.version == 4 or address in _GLOBAL_UNICAST)
        if not (is_public or allow_private):
            raise Refused(
                f"This leads to the private address {text}. "
                "Allow private addresses (allow_private) if you mean it to."
            )
    return addresses


def post(url: str, headers: dict[str, str], body: bytes, *, allow_private: bool) -> HttpAnswer:
    """Connects to the very address that was checked, uses no proxy and follows no redirect."""
    endpoint = parse_url(url)
    addresses = checked_addresses(endpoint, allow_private=allow_private)
    with _connect(addresses[:MOST_ADDRESSES], endpoint.port) as line, line.dup() as handle:
        # A socket's timeout is for each read, so a trickle of bytes would never reach it.
        late = threading.Event()
        watch = threading.Timer(ANSWER_SECONDS, _cut, [handle, late])
        watch.start()
        try:
            return _exchange(line, endpoint, headers, body)
        finally:
            watch.cancel()
            if late.is_set():
                raise TimeoutError


def _unwrapped(address: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    """The IPv4 address that an IPv6 one stands for, if it does."""
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address


def _connect(addresses: list[str], port: int) -> socket.socket:
    for address in addresses[:-1]:
        with suppress(OSError):
            return socket.create_connection((address, port), CONNECT_SECONDS)
    return socket.create_connection((addresses[-1], port), CONNECT_SECONDS)


def _cut(handle: socket.socket, late: threading.Event) -> None:
    late.set()
    with suppress(OSError):
        handle.shutdown(socket.SHUT_RDWR)


def _exchange(
    line: socket.socket, endpoint: Endpoint, headers: dict[str, str], body: bytes
) -> HttpAnswer:
    line.settimeout(ANSWER_SECONDS)
    connection = http.client.HTTPConnection(endpoint.host, endpoint.port)
    if endpoint.secure:
        connection.default_port = _PORTS["https"]
        line = ssl.create_default_context().wrap_socket(line, server_hostname=endpoint.host)
    connection.sock = line
    with line:
        connection.request("POST", endpoint.target, body, headers)
        with connection.getresponse() as response:
            said = response.read(MOST_ANSWER_BYTES) if response.status // 100 == 4 else b""
            text = said.decode(errors="replace").replace("\0", "").strip()
            return HttpAnswer(response.status, response.getheader("Retry-After", ""), text)
