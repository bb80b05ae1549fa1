import os
import subprocess
import sys

WATCH_THE_IMPORT = """
import os, sys

class Watcher:
    def find_spec(self, name, *_):
        if name == "onnxruntime":
            print(os.environ.get("ORT_DISABLE_TELEMETRY"))

sys.meta_path.insert(0, Watcher())
from vision.panel import load_ocr
load_ocr()
"""


def test_telemetry_is_off_before_onnxruntime_loads():
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    command = [sys.executable, "-c", WATCH_THE_IMPORT]
    printed = subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stdout
    assert set(printed.split()) == {"1"}
