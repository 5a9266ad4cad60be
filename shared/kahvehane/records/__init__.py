"""What is made from a whole log: signed records, and timelines."""
