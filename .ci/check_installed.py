"""Run an installed copy from outside the checkout: its command, its patterns and its window."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

os.environ["SDL_VIDEODRIVER"] = "dummy"

import life_engine as life
from life_viewer import app

assert Path(life.__file__).is_relative_to(sys.prefix), life.__file__

command = [
    Path(sys.executable).with_name("infinite-life"),
    "run",
    "locomotive",
    "-g",
    "1e3",
    "--json",
]
answer = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
assert answer["generation"] == 1000 and answer["population"] > 22, answer
assert life.identify(life.parse("bo$2bo$3o!")).name.lower() == "glider"

life.warm_up()
settings = app.SettingsFile()
window = app.App(app.Display(settings.values), settings)
window.workspace.start("glider")
for _ in range(600):
    window.frame()
    time.sleep(0.05)
    if window.editor.session.runner.snapshot.pattern.population == 5:
        break
else:
    sys.exit("the window never showed the glider")
window.close()
print("The installed copy runs.")
