"""What a game package may supply besides its rules. Every part is optional. See docs/new-game.md.

| Module    | Entry point group   | Loaded by                        |
| --------- | ------------------- | -------------------------------- |
| `bot`     | `kahvehane.bots`    | the bots service                 |
| `coach`   | `kahvehane.coaches` | the bots service                 |
| `web`     | `kahvehane.web`     | the gateway                      |
| `formats` | `kahvehane.formats` | the gateway, projections and CLI |
| `cli`     | `kahvehane.cli`     | the command line                 |

`practice` is the daily practice, for a coach to use.
"""
