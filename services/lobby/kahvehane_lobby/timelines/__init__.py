"""What the gateways noted of seated players' sockets, for a table's timeline."""
