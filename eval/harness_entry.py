"""Lets the task files beside this one name the functions of `kit`, which lm-eval cannot load as a package."""

import hashlib
import importlib
import importlib.util
import sys
from pathlib import Path

_folder = Path(__file__).with_name("kit")
# Named after its place, since one run may hold the tasks of two releases.
_name = f"estdata_kit_{hashlib.sha256(bytes(_folder)).hexdigest()[:8]}"
if _name not in sys.modules:
    _spec = importlib.util.spec_from_file_location(_name, _folder / "__init__.py")
    sys.modules[_name] = importlib.util.module_from_spec(_spec)
_harness = importlib.import_module(f"{_name}.harness")

load, process_results, FirstExamples = _harness.load, _harness.process_results, _harness.FirstExamples
