from kahvehane_tavla.rules import Move

WHITE, BLACK = 0, 1


def position(drawing):
    """Sides by seat. Points are numbered as white sees them, so black moves upwards.

    point   6  5  19  bar
    white   .  1   .    .
    black   .  .   8    1
    """
    points, white, black = (line.split()[1:] for line in drawing.strip().splitlines())
    sides = [[0] * 25, [0] * 25]
    for seat, counts in enumerate((white, black)):
        for point, count in zip(points, counts, strict=True):
            if count != ".":
                own = 25 if point == "bar" else 25 - int(point) if seat == BLACK else int(point)
                sides[seat][own - 1] = int(count)
    return tuple(map(tuple, sides))


def moves(text):
    """ "13/8 bar/22 2/off:6", in the mover's own points. A die after the colon overshoots."""
    found = []
    for word in text.split():
        path, _, die = word.partition(":")
        start, end = (
            {"bar": 25, "off": 0}.get(spot) if spot.isalpha() else int(spot) for spot in path.split("/")
        )
        found.append(Move(start, int(die) if die else start - end))
    return tuple(found)
