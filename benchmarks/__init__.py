"""Speed, size and quality, measured beside the alternatives. See docs/performance.md."""
