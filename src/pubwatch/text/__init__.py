"""Text handling that every layer shares: titles, search terms, decoding and word lists."""
