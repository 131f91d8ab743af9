"""A damaged row must be an error, and must not make its file pass for another format."""

FIRST_ROWS = 20
"""The rows that show a shape. One of them may be damaged, as may any later row."""


def all_but_one(sound: int, total: int) -> bool:
    """Whether all rows have a shape, or all but one where three or more show it."""
    return total - sound <= (sound > 2)
