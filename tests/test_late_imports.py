"""Large libraries are imported on first use, and two threads may get there together."""

import ast
import subprocess
import sys

from tests.languages.catalogues import SOURCES


def imported_in_functions():
    return {
        each.module
        for path in SOURCES
        for function in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(function, ast.FunctionDef | ast.AsyncFunctionDef)
        for each in ast.walk(function)
        if isinstance(each, ast.ImportFrom)
    }


def test_none_names_a_module_that_its_own_package_imports():
    """One thread would lock `babel.core` then `babel`, and another the reverse. One would fail."""
    late = {each for each in imported_in_functions() if "." in each and each[:4] != "bot."}
    packages = ", ".join({each.partition(".")[0] for each in late})
    check = [sys.executable, "-c", f"import sys, {packages}; print(*sys.modules)"]
    loaded = subprocess.run(check, capture_output=True, text=True, check=True).stdout.split()
    assert "babel.dates" in late
    assert late.intersection(loaded) == set()
