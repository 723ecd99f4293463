"""The release to compare with, taken from git and run beside this code on the same Python and libraries."""

import subprocess
import sys
from contextlib import contextmanager

from infra.embedded.address import Address
from infra.embedded.process import Process
from tests.support.servers import ROOT, Deployment

VERSION, COMMIT = "0.1.0", "886a120464d5e4dcbf66ebe1660d1fdc5a29229f"


def _check_out(folder):
    folder.mkdir(parents=True)
    archive = subprocess.run(["git", "archive", COMMIT], cwd=ROOT, capture_output=True)
    if archive.returncode:
        raise SystemExit(
            f"The benchmark compares with release {VERSION}, which is commit {COMMIT[:7]}, and this "
            "copy lacks that git history. Run it in a full clone, or after `git fetch --unshallow`."
        )
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)


@contextmanager
def released(databases, path):
    """A deployment of it, with a database and a Redis of its own."""
    source = path / "source"
    _check_out(source)
    with Deployment(databases, path, apis=0, workers=0, migrated=False) as deployment:
        folder = deployment.folder
        # The folder that Python starts in comes before the installed Vespers.
        options = {"env": deployment.env, "cwd": source}
        where = subprocess.check_output([sys.executable, "-c", "import api; print(api.__file__)"], **options)
        assert where.decode().startswith(str(source.resolve())), "the release's own code must be what runs"

        def node(*arguments):
            name, argv = arguments[0], [sys.executable, "-m", "api.cli", *arguments]
            return Process(name, argv, claim_file=folder.claim_file(name), log=folder.log(name), **options)

        node("migrate").run()
        address = Address.vacant()
        api = node("serve", "--port", str(address.port))
        api.address, api.ready = address, address.healthy
        deployment.apis.append(api)
        deployment.workers.append(node("worker"))
        for process in (*deployment.workers, api):
            process.start()
        yield deployment
