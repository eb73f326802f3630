"""The `gpubench` command of the wheel. It becomes the program, with its statuses and signals."""

import glob
import os
import shutil
import signal
import sys

PROGRAM = os.path.join(os.path.dirname(__file__), "bin", "gpubench")


def library_path() -> dict[str, str]:
    """NVIDIA's wheels put cuBLAS and cuSOLVER where the loader does not look."""
    folders = [
        folder
        for packages in filter(os.path.isabs, sys.path)
        for folder in sorted(glob.glob(os.path.join(glob.escape(packages), "nvidia", "*", "lib")))
    ]
    earlier = os.environ.get("LD_LIBRARY_PATH")
    whole = ":".join([earlier, *folders] if earlier else folders)
    return {"LD_LIBRARY_PATH": whole} if folders else {}


def main() -> None:
    # Python ignores these two, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.environ.setdefault("GPUBENCH_PYTHON", sys.executable)
    os.environ.update(library_path())
    # The commands that it suggests begin with this name.
    name = "gpubench" if shutil.which("gpubench") == sys.argv[0] else sys.argv[0]
    os.execv(PROGRAM, [name, *sys.argv[1:]])
