"""Files, archives, patterns, small tables, downloads, the cache and figures."""
