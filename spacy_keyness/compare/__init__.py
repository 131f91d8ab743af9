"""One comparison for every caller: sides, reconciling them, the test and the scores."""
