"""The kernel of Kahvehane. It imports no service and knows no game.

`table` is the pure model, `log` stores it, `referee` joins the two, and `runtime` runs a service.
`client` and `api` are the public part.
"""
