"""Export layouts: the files that accounting packages import."""
