"""The report: one HTML file to explore a comparison in, and to send on."""
