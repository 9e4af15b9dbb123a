"""The long-running parts of the service."""
