import subprocess

import pytest

from tests.programs import require
from tests.servers import free_port, wait_for

CONNECT = (
    "from touchpoint.celery import app; app.connection_for_write().default_channel.client.ping()"
)


def test_redis_over_tls_needs_a_trusted_certificate_for_its_name(laptop, tmp_path):
    port, key, certificate = free_port(), tmp_path / "key.pem", tmp_path / "certificate.pem"
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=x"
    names = ["-addext", "subjectAltName=DNS:localhost", "-keyout", key, "-out", certificate]
    subprocess.run([*make.split(), *names], check=True, capture_output=True)
    options = f"--bind 127.0.0.1 --port 0 --tls-port {port} --tls-auth-clients no --logfile log"
    files = ["--tls-cert-file", certificate, "--tls-key-file", key]

    def connect(host, query=""):
        laptop.environment["REDIS_URL"] = f"rediss://{host}:{port}/0{query}"
        return laptop.run(program=("-c", CONNECT))

    with subprocess.Popen(
        [require("redis-server"), *options.split(), *files], cwd=tmp_path
    ) as server:
        try:
            wait_for(
                lambda: "Ready to accept" in (tmp_path / "log").read_text(), tolerating=OSError
            )
            connect("localhost", f"?ssl_ca_certs={certificate}")
            for wrong in (("localhost",), ("127.0.0.1", f"?ssl_ca_certs={certificate}")):
                with pytest.raises(AssertionError, match="CERTIFICATE_VERIFY_FAILED"):
                    connect(*wrong)
        finally:
            server.kill()
