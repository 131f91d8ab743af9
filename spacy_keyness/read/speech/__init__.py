"""What people said, without the labels, times and directions around it."""
