"""The manual's links, and its guide, with a stand-in for CuPy on the rented machine."""

import re
import shutil

from conftest import ROOT

CUPY = """
import os
from types import SimpleNamespace as Names
import numpy as np

if not os.path.exists("card"):
    raise ModuleNotFoundError("No module named 'cupy'", name="cupy")

class ndarray(np.ndarray):
    device = Names(id=0)
    def get(self): return np.array(self)

def asarray(host): return host.copy().view(ndarray)

cuda = Names(runtime=Names(deviceSynchronize=lambda: None, getDevice=lambda: 0,
                           getDeviceProperties=lambda index: {"name": b"Rented card"}))
"""


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```", (ROOT / page).read_text(), re.S | re.M)


def test_the_guide_starts_from_the_readmes_example():
    readme, guide = (
        next(text for language, text in blocks(page) if language == "python")
        for page in ("README.md", "docs/guide.md")
    )
    assert readme == guide


def test_each_step_of_the_guide_gives_what_it_promises(bench):
    top = bench.folder
    home, rented = top / "home", top / "away"
    for folder in (home, rented, top / "main"):
        folder.mkdir()
        (folder / "cupy.py").write_text(CUPY)  # It is part of the code, so all have it.
    (rented / "card").touch()
    source = "sizes = [16, 32]\n"  # The guide's own would take minutes.
    said = []
    for language, text in blocks("docs/guide.md"):
        if language == "python":
            source += text
            for folder in (home, rented, top / "main"):
                (folder / "heat.py").write_text(source)
        elif language == "sh":
            bench.folder = rented if "On the rented machine" in text else home
            (flags,) = re.findall(r"^gpubench (.*)", text, re.M)
            flags = re.sub(r"--sizes \S+", "--sizes 32", flags)
            # No test may depend on how steady this machine is.
            said.append(bench.run(flags + " --threshold 1000" * ("--baseline" in flags)))
            if bench.folder == rented:
                shutil.copytree(rented / "rented", home / "rented")

    estimated, estimated_again, measured, at_home, in_money, compared = said
    assert "Would a card pay for heat" in estimated and "line-by-line port" in estimated
    assert "Would a card pay for heat" in estimated_again
    assert "GPU: Rented card" in measured
    assert "GPU: Rented card" in at_home and "another version" not in at_home
    assert "The cost of a million items" in in_money and "GPU cheaper" in in_money
    assert "counts as n items" in estimated and "counts as n items" not in in_money
    assert "No regression" in compared
    assert not any("invalid" in step for step in said)


def prose_of(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.S | re.M)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere_and_the_readme_lists_every_page():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
    broken = []
    for page in pages:
        for path, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", prose_of(page)):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert not broken
    listed = set(re.findall(r"\(docs/([\w-]+\.md)", prose_of(ROOT / "README.md")))
    assert listed == {page.name for page in ROOT.glob("docs/*.md")}
