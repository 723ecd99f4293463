"""Game packages as pip would leave them, in a folder to put on PYTHONPATH."""

import shutil

from tests.support.servers import ROOT, clean_env

EXAMPLE = ROOT / "examples/liars-dice"


def declare(folder, distribution, *entry_points):
    info = folder / f"{distribution.replace('-', '_')}-1.0.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {distribution}\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("\n".join(["[vespers.games]", *entry_points]))
    return clean_env(PYTHONPATH=str(folder))


def liars_dice(folder, *edits, name="liars-dice"):
    """Installs the example, changed by `edits` of (file, old, new). Returns an environment that has it."""
    package = folder / "liars_dice"
    shutil.copytree(EXAMPLE / "liars_dice", package, ignore=shutil.ignore_patterns("__pycache__"))
    for file, old, new in edits:
        source = (package / file).read_text()
        assert old in source
        (package / file).write_text(source.replace(old, new))
    return declare(folder, "liars-dice", f"{name} = liars_dice:GAME")
