"""Parts of the MediaWiki format: its streams, pages and markup."""
