"""A private installation: server programs, a data folder, and the processes of `kahvehane up`."""
