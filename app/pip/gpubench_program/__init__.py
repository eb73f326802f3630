"""The `gpubench` command of the wheel. It becomes the program, with its statuses and signals."""

import glob
import os
import shutil
import signal
import sys


def add_nvidias_wheels_to_library_path() -> None:
    """They put cuBLAS and cuSOLVER where the loader does not look."""
    folders = [
        folder
        for packages in filter(os.path.isabs, sys.path)
        for folder in sorted(glob.glob(os.path.join(glob.escape(packages), "nvidia", "*", "lib")))
    ]
    if folders:
        earlier = os.environ.get("LD_LIBRARY_PATH")
        os.environ["LD_LIBRARY_PATH"] = ":".join([earlier, *folders] if earlier else folders)


def main() -> None:
    # Python ignores these two, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.environ.setdefault("GPUBENCH_PYTHON", sys.executable)
    add_nvidias_wheels_to_library_path()
    program = os.path.join(os.path.dirname(__file__), "bin", "gpubench")
    # The commands that it suggests begin with this name.
    name = "gpubench" if shutil.which("gpubench") == sys.argv[0] else sys.argv[0]
    os.execv(program, [name, *sys.argv[1:]])
