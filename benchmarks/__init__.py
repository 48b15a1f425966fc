"""Measurements with real processes: `speed` for the ratios, `faults` for concurrency and crashes."""
