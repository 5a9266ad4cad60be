"""The frames of the public sockets. The bodies of the HTTP API are in `kahvehane.contracts`."""
