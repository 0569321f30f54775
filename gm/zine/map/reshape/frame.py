"""The rectangle that a redrawn map fills. Round it is a margin, in which the outside can be seen."""

import numpy as np

from gm.zine.map.reshape.mesh import Points
from gm.zine.map.shapes import HEIGHT, MARGIN, WIDTH

LEFT, TOP, RIGHT, BOTTOM = 15, MARGIN, WIDTH - 15, MARGIN + 1240
LOWEST = BOTTOM + 170  # the sheet grows for a province that comes to lie below the frame

# Places across or down the printed map, and the share of the frame's width or height that comes before each.
ACROSS_THE_NORTH = (0, 170, 900, WIDTH), (0, 0.085, 0.82, 1)
ACROSS_THE_SOUTH = (0, 170, 900, WIDTH), (0, 0.14, 0.765, 1)
NORTH, SOUTH = 480, 820
DOWN = (0, 290, HEIGHT), (0, 0.19, 1)


def framed(printed: list[complex]) -> Points:
    """Where points of the printed map are in the frame.

    Quakes crowd the middle of Europe, so it takes room from the oceans and Russia. A phone has height to spare.
    """
    x, y = np.array(printed).real, np.array(printed).imag
    south = np.interp(y, (NORTH, SOUTH), (0, 1))
    across = (1 - south) * np.interp(x, *ACROSS_THE_NORTH) + south * np.interp(x, *ACROSS_THE_SOUTH)
    at: Points = LEFT + (RIGHT - LEFT) * across + 1j * (TOP + (BOTTOM - TOP) * np.interp(y, *DOWN))
    return at


def on_the_frame(at: Points) -> Points:
    """The nearest point of the frame or, if one is close, its corner."""
    x, y = np.where(at.real < RIGHT / 2, LEFT, RIGHT), np.where(at.imag < BOTTOM / 2, TOP, BOTTOM)
    across, down = abs(at.real - x), abs(at.imag - y)
    is_corner = across + down < 8
    return np.where(is_corner | (across < down), x, at.real) + 1j * np.where(is_corner | (across >= down), y, at.imag)
