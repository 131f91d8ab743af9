"""Token columns in shards: in memory, in a saved corpus and in the cache."""
