"""The guard is tested with a stubbed resolver and connector, so that nothing is connected to."""

import socket
import threading
import time
from contextlib import suppress

import pytest

from delivery import transport
from documents.errors import Refused

PUBLIC, PUBLIC_V6 = "93.184.215.14", "2606:2800::1"


@pytest.fixture
def network(monkeypatch):
    """`network(*answers)` has each look-up give the next list. It returns what was dialled."""

    def stub(*answers):
        dialled, remaining = [], list(answers)

        def resolve(host, port, **options):
            return [(0, 0, 0, "", (address, port)) for address in remaining.pop(0)]

        def connect(address, timeout):
            dialled.append(address)
            raise ConnectionRefusedError

        monkeypatch.setattr(socket, "getaddrinfo", resolve)
        monkeypatch.setattr(socket, "create_connection", connect)
        return dialled

    return stub


def post(url="https://erp.example/hook", allow_private=False):
    return transport.post(url, {}, b"{}", allow_private=allow_private)


@pytest.mark.parametrize(
    "address",
    ["127.0.0.1", "10.1.2.3", "172.16.0.9", "192.168.1.1", "100.64.0.1", "240.0.0.1", "::1",
     "fd12::1", "fec0::1", "::ffff:10.1.2.3", "64:ff9b::a01:203", "2002:a01:203::1", "::10.1.2.3"],
)  # fmt: skip
def test_one_private_address_among_public_ones_is_refused(network, address):
    dialled = network([PUBLIC, address])

    with pytest.raises(Refused, match="private address"):
        post()

    assert dialled == []


@pytest.mark.parametrize("address",
    ["169.254.7.7", "fe80::7", "0.0.0.0", "224.0.0.9", "168.63.129.16", "192.0.0.192",
     "fd20:ce::254", "::ffff:168.63.129.16"],
)  # fmt: skip
def test_some_addresses_are_refused_even_where_private_ones_are_allowed(network, address):
    dialled = network([address])

    with pytest.raises(Refused, match="no webhook may be sent"):
        post(allow_private=True)

    assert dialled == []


def test_only_the_checked_addresses_are_dialled_though_the_name_then_moves(network):
    dialled = network([PUBLIC_V6, PUBLIC], ["10.1.2.3"])

    with pytest.raises(ConnectionRefusedError):
        post()

    assert dialled == [(PUBLIC_V6, 443), (PUBLIC, 443)]


@pytest.mark.parametrize(
    "url",
    ["ftp://erp.example/", "erp.example", "http://", "http://a:b@erp.example/", "http://[::/",
     "http://erp.example:99999/", "http://erp.example/a\r\nX: y", "http://a..example/"],
)  # fmt: skip
def test_what_is_no_plain_web_address_is_refused(network, url):
    network()

    with pytest.raises(Refused):
        post(url)


def test_an_answer_that_trickles_is_cut_off(monkeypatch):
    monkeypatch.setattr(transport, "ANSWER_SECONDS", 0.2)

    def trickle():
        with suppress(OSError), server.accept()[0] as line:
            line.sendall(b"HTTP/1.1 200 OK\r\nX: ")
            for _ in range(500):
                line.sendall(b"x")
                time.sleep(0.02)

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=trickle, daemon=True).start()
        with pytest.raises(TimeoutError):
            post(f"http://127.0.0.1:{server.getsockname()[1]}/", allow_private=True)
