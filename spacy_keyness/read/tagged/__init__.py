"""Formats that come with tokens and tags."""
