"""The `replay` command's work: a folder of documents, reviewed by their gold."""
