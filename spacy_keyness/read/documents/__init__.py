"""Formats in which a file is one text."""
