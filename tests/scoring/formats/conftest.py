import pytest

from scoring import record_files
from scoring.formats.workbooks import workbook_grids


@pytest.fixture(scope="module")
def in_process():
    """For tests that read hundreds of workbooks, and so cannot start a process for each."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(record_files, "read_workbook", workbook_grids)
        yield
