"""Frequency lists as a side: general language, and lists made to count as our text does."""
