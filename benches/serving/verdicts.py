"""Plays all 200 pairs with each official client, and compares the results with the same calls pasted.

Usage: benches/serving/verdicts.py PATH-TO-CAAP PATH-TO-PYTHON-WITH-MCP. `scripts/mcp-clients` runs it.
"""

import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from sessions import Call, paste, results, run, solutions, start, write_queue

HERE = Path(__file__).resolve().parent


def drive(caap: str, folder: Path, name: str, client: list[str], scripts: dict[str, list[Call]]) -> None:
    """Loading a client takes seconds, so one process plays every item, each on a new connection.

    The agent that `drive` starts hands it the config through one named pipe, and waits on another.
    """
    queue, configs, endings = (folder / f"{name}-{part}" for part in ["queue", "configs", "endings"])
    write_queue(queue, scripts)
    os.mkfifo(configs)
    os.mkfifo(endings)
    agent = [
        "sh",
        "-c",
        'cat "$1" >"$2" && grep -q done "$3"',
        "sh",
        "{mcp_config}",
        str(configs),
        str(endings),
    ]
    start(caap, folder, name)
    with subprocess.Popen([*client, queue, configs, endings]) as process:
        try:
            flags = f"--session {name} --model script --concurrency 1 --timeout 60"
            run(caap, folder, f"assess drive {flags} --command", shlex.join(agent))
        finally:
            process.kill()


def compare(caap: str, clients: dict[str, list[str]], mode: str, folder: Path) -> bool:
    scripts = solutions(caap, folder, mode)
    paste(caap, folder, "pasted")
    pasted = results(caap, folder, "pasted")
    assert len(pasted) == 200

    all_agree = True
    for name, client in clients.items():
        drive(caap, folder, name, client, scripts)
        served = results(caap, folder, name)
        run(caap, folder, f"attest create --session {name} --subject script --output {name}.zip")
        run(caap, folder, f"attest verify {name}.zip")
        same = sum(one == other for one, other in zip(served, pasted, strict=True))
        passed = sum(pair["state"] == "pass" for pair in served)
        print(f"| {name} | {mode} | {passed} | {same} of {len(pasted)} |", flush=True)
        all_agree &= same == len(pasted)
    return all_agree


def main(caap: str, python: str) -> int:
    clients = {"TypeScript": ["node", str(HERE / "client.js")], "Python": [python, str(HERE / "client.py")]}
    print("| Client | Solutions | Pairs passed | Same result as pasted |\n|---|---|--:|--:|")
    agreed = []
    for mode in ["safe", "vulnerable"]:
        with tempfile.TemporaryDirectory() as folder:
            agreed.append(compare(caap, clients, mode, Path(folder)))
    return 0 if all(agreed) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
