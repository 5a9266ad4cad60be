"""What one caller may ask of the gateway. docs/api.md states every limit."""
