"""The sentences that several analyses' methods share. Each is written from `meta` alone."""
