import os
import re
import subprocess
import sys
from pathlib import Path


def test_a_short_run_of_the_monkey():
    command = [sys.executable, Path(__file__).parents[1] / "monkey.py", "--seconds", "6"]
    environment = os.environ | {"SDL_VIDEODRIVER": "dummy"}
    run = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert re.search(r"\d+ edits checked.* \d+ soups checked", run.stdout)
