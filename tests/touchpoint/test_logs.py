import logging

from touchpoint.logs import DiscreetFormatter


def test_a_logged_error_shows_where_and_what_kind_but_no_value():
    value = "".join(["DE89", "3704"])
    try:
        try:
            int(value)
        except ValueError as cause:
            raise KeyError(value) from cause
    except KeyError as error:
        record = logging.makeLogRecord({"msg": "failed", "exc_info": (KeyError, error, None)})

    line = DiscreetFormatter().format(record)

    assert value not in line
    assert all(part in line for part in ("ValueError", "KeyError", "int(value)"))
