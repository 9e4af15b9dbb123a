"""Blind audits: a sample of finished documents, keyed again by somebody else."""
