"""Installing Vespers into a new virtual environment, as users do."""

import subprocess
import sys

from tests.support.servers import ROOT, clean_env

PIP = [sys.executable, "-m", "pip", "--quiet"]
CONSTRAINTS = ROOT / "constraints.txt"


def run(*argv):
    result = subprocess.run(argv, capture_output=True, text=True, timeout=400)
    assert result.returncode == 0, result.stdout + result.stderr


def build_wheel(folder):
    run(*PIP, "wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    return next(folder.glob("vespers-*.whl"))


def install(venv, *requirements, python=sys.executable):
    """Returns the command line of its `vespers`."""
    run(python, "-m", "venv", "--without-pip", venv)
    run(*PIP, "--python", venv / "bin/python", "install", "--no-compile", "-c", CONSTRAINTS, *requirements)
    return [venv / "bin/vespers"]


def users_env(**extra):
    env = clean_env(VESPERS_RATE_LIMIT="off", **extra)
    return {name: value for name, value in env.items() if not name.startswith(("PYTHON", "XDG_"))}
