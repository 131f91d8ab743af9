"""A view as tables for a paper: in Word, LaTeX or Markdown."""
