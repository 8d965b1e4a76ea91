"""The Python examples in the manual run as written."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]


@pytest.mark.parametrize(
    "page", ["README.md", "crates/python/README.md", "docs/python.md", "docs/large-data.md"]
)
def test_examples_run(page, tmp_path):
    text = (ROOT / page).read_text(encoding="utf-8")
    blocks = re.findall(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert blocks
    subprocess.run([sys.executable, "-c", "\n".join(blocks)], cwd=tmp_path, check=True)


@pytest.mark.parametrize("page", ["docs/embeddings.md", "docs/walkthroughs.md"])
def test_walkthroughs_give_what_they_show(page, tmp_path, monkeypatch):
    binary = os.environ.get("CONEDIM_BIN") or pytest.skip("needs CONEDIM_BIN")
    monkeypatch.chdir(tmp_path)
    text = (ROOT / page).read_text(encoding="utf-8")
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert "text" in dict(blocks)
    names, printed = {}, ""
    for language, block in blocks:
        if language == "python":
            exec(block, names)
        elif language == "sh":
            for line in block.splitlines():
                printed = subprocess.check_output([binary, *line.split()[1:]], text=True)
        else:
            assert block.strip() in printed
