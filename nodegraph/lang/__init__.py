"""The languages that users type, each read in one place."""
