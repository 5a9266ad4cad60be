"""The archive of ended tables. It is a library: projections read it, and `kahvehane archive` writes it."""
