"""`keyness open`: a server on this machine, and its page. Every number is the library's."""
