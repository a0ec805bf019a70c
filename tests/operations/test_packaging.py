"""What a developer's environment hides: a library that is installed there but not declared."""

import re
import sys
import tomllib
from importlib.metadata import packages_distributions, requires
from pathlib import Path

ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(r"^ *(?:import (\w+)[\w.]*(?: as \w+)?$|from (\w+)[\w.]* import )", re.M)


def name_of(requirement):
    return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")


def installed_with(requirements):
    for requirement in requirements or []:
        if ";" not in requirement:  # which would make it an extra, or for some platforms only
            yield name_of(requirement)
            yield from installed_with(requires(name_of(requirement)))


def test_every_imported_library_comes_with_a_fresh_install():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    ours = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    declared = set(installed_with(project["project"]["dependencies"]))
    imported = {
        plain or qualified
        for package in ours
        for file in (ROOT / package).rglob("*.py")
        for plain, qualified in _IMPORT.findall(file.read_text())
    }
    libraries, providers = imported - {*ours, *sys.stdlib_module_names}, packages_distributions()
    assert "redis" in libraries
    assert not [name for name in libraries if declared.isdisjoint(map(name_of, providers[name]))]
