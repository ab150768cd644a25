"""Runs tests and commands, plainly or under the checker."""
