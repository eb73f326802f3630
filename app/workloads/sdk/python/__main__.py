"""What gpubench runs as `python ARCHIVE FILE`, where the archive holds this folder.

Old interpreters must be able to parse it, so that they can say that they are too old.
"""

import json
import os
import sys


def refuse(cause: str) -> None:
    """Greets gpubench, and answers its first request with an error."""
    for reply in ({"gpubench": 1}, {"error": cause}):
        os.write(4, json.dumps(reply).encode() + b"\n")
    sys.exit(2)


def why_numpy_failed(error: BaseException) -> str:
    python = sys.executable
    if isinstance(error, ImportError) and error.name == "numpy":
        return (
            python + " has no NumPy; run `" + python + " -m pip install numpy`, or name another "
            "interpreter with --python"
        )  # fmt: skip
    if isinstance(error, KeyboardInterrupt):
        return (
            "NumPy could not start its threads; raise the limit on processes (ulimit -u, or the "
            "container's) or on memory (ulimit -v)"
        )
    # NumPy's own message is a page of advice, which ends with the cause.
    cause = str(error.__cause__ or error).strip().split("\n")[-1] or type(error).__name__
    return python + " cannot load NumPy (" + cause + "); fix that, or name another with --python"


if sys.version_info[:2] < tuple(map(int, ("3", "9"))):
    refuse(sys.executable + " is older than Python 3.9; name a newer one with --python")

# A path that the workload's own worker processes can also import from.
sys.path[0] = sys.path[0].replace("/dev/fd/", "/proc/" + str(os.getpid()) + "/fd/")

try:
    from gpubench._server import serve
except BaseException as error:  # OpenBLAS raises SIGINT when it cannot start its threads.
    refuse(why_numpy_failed(error))
serve(sys.argv[1])
