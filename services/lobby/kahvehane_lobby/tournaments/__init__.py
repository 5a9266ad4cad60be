"""What people type about tournaments, and who may see them. It is kept here, so that it can be erased."""
