"""The files that records come in and go out as. `scoring.record_files` is the way in."""
