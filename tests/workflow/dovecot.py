"""A private Dovecot on loopback. Any user name signs in with PASSWORD, which is also its token."""

import grp
import imaplib
import os
import pwd
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.programs import require
from tests.servers import free_port, wait_for

PASSWORD = "tulip-kettle-42"
CONFIGURATION = """
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
protocols = imap
listen = 127.0.0.1
default_internal_user = {user}
default_internal_group = {group}
default_login_user = {user}
first_valid_uid = 1
ssl_cert = <{folder}/certificate.pem
ssl_key = <{folder}/key.pem
auth_mechanisms = plain xoauth2
auth_failure_delay = 0
mail_location = maildir:~/mail
mail_fsync = never
passdb {{
  driver = static
  args = password={password} nodelay=y
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={folder}/homes/%u
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {port}
  }}
  inet_listener imaps {{
    port = {tls_port}
  }}
}}
"""


class Dovecot:
    def __init__(self):
        self.program = require("dovecot")
        self.folder = Path(tempfile.mkdtemp(prefix="touchpoint-dovecot-"))
        self.certificate = self.folder / "certificate.pem"
        self.port, self.tls_port = free_port(), free_port()

    def __enter__(self):
        # Dovecot refuses to handle mail as root.
        user = pwd.getpwnam("nobody") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())
        os.chown(self.folder, user.pw_uid, user.pw_gid)
        self._make_certificate()
        names = {"user": user.pw_name, "group": grp.getgrgid(user.pw_gid).gr_name}
        settings = self.folder / "dovecot.conf"
        settings.write_text(CONFIGURATION.format(password=PASSWORD, **names, **vars(self)))
        self.process = subprocess.Popen([self.program, "-F", "-c", settings])
        wait_for(
            lambda: imaplib.IMAP4("127.0.0.1", self.port).logout(), seconds=30, tolerating=OSError
        )
        return self

    def __exit__(self, *error):
        self.process.terminate()
        self.process.wait()
        shutil.rmtree(self.folder, ignore_errors=True)

    @contextmanager
    def client(self, user):
        with imaplib.IMAP4("127.0.0.1", self.port) as client:
            client.login(user, PASSWORD)
            yield client

    def _make_certificate(self):
        key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
        name = x509.Name.from_rfc4514_string("CN=localhost")
        day = timedelta(days=1)
        certificate = (
            x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
            .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), False)
            .sign(key, hashes.SHA256())
        )
        pem = serialization.Encoding.PEM
        self.certificate.write_bytes(certificate.public_bytes(pem))
        plain = serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        (self.folder / "key.pem").write_bytes(key.private_bytes(pem, *plain))
