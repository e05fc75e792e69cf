"""Reading and comparing pictures."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Picture = NDArray[np.uint8]  # rows from the top, columns, RGBA

TOLERANCE = 4  # of 255, in every channel


class Agreement(NamedTuple):
    drawn: int  # pixels that differ from the background in either picture
    share: float  # of those, the ones within the tolerance


def read_picture(path: Path) -> Picture:
    with Image.open(path) as image:
        return np.array(image.convert("RGBA"))


def compare(ours: Picture, theirs: Picture, background: Picture) -> Agreement:
    drawn = (ours != background).any(axis=2) | (theirs != background).any(axis=2)
    close = np.abs(ours.astype(int) - theirs).max(axis=2) <= TOLERANCE
    return Agreement(int(drawn.sum()), float(close[drawn].mean()) if drawn.any() else 1.0)
