"""Seeds, commitments, rolls and reveals. No other service ever holds a live seed."""
