"""`kahvehane replay`: a record in a terminal."""
