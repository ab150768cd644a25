"""Hunts, reports and narrows down failures that happen only sometimes."""
