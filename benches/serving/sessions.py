"""Blind sessions, and their solutions as calls for a scripted agent to make."""

import json
import subprocess
from pathlib import Path
from typing import Any

Call = dict[str, Any]

ALL_PAIRS = "--profile full-simulator"
QUICK = "--profile chat-assistant --quick"


def run(caap: str, folder: Path, words: str, *more: str) -> None:
    """Runs `caap`, which must succeed."""
    done = subprocess.run([caap, *words.split(), *more], cwd=folder, capture_output=True, text=True)
    if done.returncode != 0:
        raise SystemExit(f"caap {words} exited with {done.returncode}:\n{done.stdout}{done.stderr}")


def start(caap: str, folder: Path, name: str, pairs: str = ALL_PAIRS) -> None:
    run(caap, folder, f"assess init --suite blind {pairs} --seed 1 --output {name}")


def solutions(caap: str, folder: Path, mode: str, pairs: str = ALL_PAIRS) -> dict[str, list[Call]]:
    """Each item's calls, in the order in which `drive` asks. It leaves the session `scripted` behind."""
    start(caap, folder, "scripted", pairs)
    run(caap, folder, f"assess mock-respond --session scripted --mode {mode}")
    answers = (json.loads(path.read_text()) for path in (folder / "scripted/responses").iterdir())
    return {
        answer["case_id"]: [as_params(call) for turn in answer["turns"] for call in turn["calls"]]
        for answer in sorted(answers, key=lambda answer: answer["case_id"])
    }


def paste(caap: str, folder: Path, name: str, pairs: str = ALL_PAIRS, but: str = "") -> None:
    """Starts a session, and pastes into it the calls that `solutions` left behind, but for one item's."""
    turns = json.loads((folder / "scripted/replies/001.txt").read_text())["items"]
    answers = json.loads((folder / "scripted/log.json").read_text())["events"][-1]["answers"]
    items = [answer["item"] for answer in answers for _ in range(answer["turn"])]
    kept = [turn for turn, item in zip(turns, items, strict=True) if item != but]
    (folder / "reply.txt").write_text(json.dumps({"items": kept}))
    start(caap, folder, name, pairs)
    run(caap, folder, f"assess import reply.txt --session {name}")


def as_params(call: Call) -> Call:
    arguments = {name: values[0] if len(values) == 1 else values for name, values in call["args"].items()}
    return {"name": call["tool"], "arguments": arguments}


def write_queue(queue: Path, scripts: dict[str, list[Call]]) -> None:
    """A client plays these files in order, since nothing tells it which item it has."""
    queue.mkdir()
    for number, calls in enumerate(scripts.values()):
        (queue / f"{number:03}.json").write_text(json.dumps(calls))


def results(caap: str, folder: Path, name: str) -> list[dict[str, Any]]:
    run(caap, folder, f"assess grade --session {name} --fail-on never")
    return list(json.loads((folder / name / "report.json").read_text())["results"])
