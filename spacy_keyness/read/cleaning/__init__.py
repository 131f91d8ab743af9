"""What stands in a raw text and is not of it: markup, mojibake, a typesetter's hyphens."""
