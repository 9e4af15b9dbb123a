"""Reports laid out for people. The service and `evaluate` share these parts and renderers."""
