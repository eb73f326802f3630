"""Names for annotations. NumPy before 1.21, as on Debian 11, has no NDArray."""

from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Array = NDArray[Any]
    Bytes = NDArray[np.uint8]
else:
    Array = Bytes = np.ndarray
