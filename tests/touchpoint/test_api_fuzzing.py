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
    api.post("reviews/next/").raise_for_status()
    # Made-up ids would only ever be answered 404.
    known = '"path.id" = 1\n"path.number" = 1\n"path.name" = "invoice"\n'
    (either.folder / "schemathesis.toml").write_text(f"[parameters]\n{known}")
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
        *(
            "--exclude-path-regex",
            r"/webhooks/(\{id\}/)?$",
            "--no-color",
            "--exclude-method",
            "DELETE",
        ),
    ]

    result = subprocess.run(command, cwd=either.folder, capture_output=True, text=True)

    assert result.returncode == 0, (
        result.stdout.partition("= WARNINGS =")[0] + either.log.read_text()
    )
