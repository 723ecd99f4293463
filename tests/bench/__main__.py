"""`make bench`. QUICK=1 runs a short comparison; ARGS may name parts. The last line is JSON."""

import importlib
import json
import os
import resource
import sys
import tempfile
from pathlib import Path

from tests.support.servers import Databases, Deployment

PARTS = ["throughput", "long_table", "timers", "idle_streams", "notr_phase", "audit", "fairness", "memory"]

quick = os.environ.get("QUICK", "") not in ("", "0")
wanted = sys.argv[1:] or (PARTS[:1] if quick else PARTS)
if unknown := set(wanted) - set(PARTS):
    raise SystemExit(f"No such part: {', '.join(unknown)}. There are: {', '.join(PARTS)}.")

_, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 65536), most_files))

figures = {}
with tempfile.TemporaryDirectory() as folder, Databases(Path(folder)) as databases:
    for part in wanted:
        print(f"# {part}", flush=True)
        with Deployment(databases, Path(folder) / part) as deployment:
            figures |= importlib.import_module(f"tests.bench.{part}").measure(deployment, quick)
print(json.dumps(figures))
