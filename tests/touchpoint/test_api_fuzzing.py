import subprocess
import sys
from pathlib import Path

from tests.samples import invoice_pdf


def test_schemathesis_finds_no_server_error(either):
    either.start()
    api = either.add_user("ada", "admin")
    api.upload(
        {f"{n}.pdf": invoice_pdf(number=f"A-{n}") for n in range(3)}, document_type="invoice"
    )
    command = [
        Path(sys.executable).with_name("schemathesis"),
        *(
            "run",
            f"{api.base}schema/",
            "--header",
            f"Authorization: {api.headers['Authorization']}",
        ),
        *("--checks", "not_a_server_error", "--phases", "coverage,fuzzing", "--max-examples", "10"),
        *("--seed", "1", "--generation-database", "none", "--suppress-health-check", "all"),
        # A webhook would look up and call the hosts that the fuzzer makes up.
        *("--exclude-path-regex", r"/webhooks/(\{id\}/)?$", "--no-color"),
    ]

    result = subprocess.run(command, cwd=either.folder, capture_output=True, text=True)

    assert result.returncode == 0, result.stdout[-6000:] + either.log.read_text()[-3000:]
