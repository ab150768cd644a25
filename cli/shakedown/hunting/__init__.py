"""`hunt` and `triage`."""
