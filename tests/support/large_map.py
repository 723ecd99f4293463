"""A playable map of Nuns on the Run that is about as slow to check as the limits allow."""

COLUMNS, ROWS = 20, 15


def large_map(name="Warren", *, playable=True):
    """As plain JSON values: 300 spaces among 1,500 walls. Give each another `name` to defeat caches."""

    def number(x, y):
        return y * COLUMNS + x + 1

    spaces = [
        {
            "id": number(x, y),
            "x": x + 0.5,
            "y": y + 0.5,
            "room": "Warren",
            "steps": [
                number(a, b)
                for a, b in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1))
                if 0 <= a < COLUMNS and 0 <= b < ROWS
            ],
        }
        for y in range(ROWS)
        for x in range(COLUMNS)
    ]
    # Specks of wall, which lie near many lines of sight and stop few.
    walls = [
        {"x1": x + 0.113, "y1": y + low, "x2": x + 0.117, "y2": y + low + 0.003}
        for y in range(ROWS)
        for x in range(COLUMNS)
        for low in (0.031, 0.171, 0.291, 0.731, 0.911)
    ]
    return {
        "name": name,
        "width": COLUMNS,
        "height": ROWS,
        "sight_range": 8,
        "guard_start": 150,
        "cells": [1, 2, 3, 4, 5, 6] if playable else [1],
        "spaces": spaces,
        "walls": walls,
        "wishes": [{"name": f"wish {n}", "key": 101 + n, "item": 171 + n} for n in range(6)],
        "patrols": [{"id": 1, "path": [150, 149, 148, 147]}, {"id": 2, "path": [147, 148, 149, 150]}],
    }
