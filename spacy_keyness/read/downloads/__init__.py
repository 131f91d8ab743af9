"""Downloads: texts inside the wrapping of the service or the tool that they came from."""
