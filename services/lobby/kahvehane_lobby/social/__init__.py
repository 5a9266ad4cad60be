"""Chat, blocks, reports and sanctions."""
