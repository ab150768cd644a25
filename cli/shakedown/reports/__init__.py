"""Counts stored runs, and writes each form of the report."""
