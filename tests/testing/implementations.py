"""The implementations in tests/data, as modules to hand to the audit."""

import json
from pathlib import Path
from types import ModuleType

FOLDER = Path(__file__).parents[1] / "data" / "implementations"
MANIFEST = json.loads((FOLDER / "manifest.json").read_text(encoding="utf-8"))


def load(name, fault=None):
    source = (FOLDER / f"{name}.py").read_text(encoding="utf-8")
    module = ModuleType(name)
    exec(source.replace(fault["old"], fault["new"]) if fault else source, vars(module))
    return module
