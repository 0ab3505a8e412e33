"""Keywords that only some releases of PyAV take. Release 15 is the last for macOS 13."""

from typing import Any

import av

_RELEASE = int(av.__version__.split(".")[0])

# Earlier releases refuse a file whose tags are not UTF-8, unless they are told not to.
ANY_TAGS: dict[str, Any] = {"metadata_errors": "replace"} if _RELEASE < 19 else {}
# Later ones convert each frame on many threads, which costs more than it saves.
ONE_THREAD: dict[str, Any] = {"threads": 1} if _RELEASE >= 17 else {}
