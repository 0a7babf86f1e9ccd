import subprocess
import sys

from keyco.scratch import scratch_folder

KILLED = """
import os, pathlib, sys
from keyco.scratch import scratch_folder
with scratch_folder(pathlib.Path(sys.argv[1])) as folder:
    (folder / "text").touch()
    os._exit(0)
"""


def test_a_killed_process_loses_its_folder_and_a_living_one_does_not(tmp_path):
    (own := tmp_path / "keyco-notes" / "mine").mkdir(parents=True)
    with scratch_folder(tmp_path) as living:
        (living / "text").touch()
        subprocess.run([sys.executable, "-c", KILLED, tmp_path], check=True)
        assert len(list(tmp_path.glob("*/text"))) == 2
        with scratch_folder(tmp_path):
            assert list(tmp_path.glob("*/text")) == [living / "text"]
    assert list(tmp_path.glob("*/*")) == [own]
