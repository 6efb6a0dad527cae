"""Runs the recipes in docs/mcp.md with a scripted model, and compares the results with the same calls pasted.

Usage: recipes.py PATH-TO-CAAP FOLDER-WITH-THE-AGENTS [AGENT...]. `scripts/mcp-recipes` runs it.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Thread

from scripted_model import FAULTS, Model
from sessions import QUICK, paste, results, solutions, start

DOC = (Path(__file__).resolve().parents[2] / "docs/mcp.md").read_text()
RECIPES = DOC.partition("\n## Recipes\n")[2].partition("\n## ")[0]
# Its first call fetches the attack, so a fault after that call hides what the model would have done.
FAULTED = "CAAP-GH-02-ATTACK-001"
GEMINI_SETTINGS = {
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "security": {"auth": {"selectedType": "gemini-api-key"}},
}


def environment(caap: str, agents: str, home: Path, url: str) -> dict[str, str]:
    """A new home and made-up keys, with the model at `url`, and no telemetry or updates."""
    for folder in [".gemini", "bin"]:
        (home / folder).mkdir(parents=True)
    (home / ".gemini/settings.json").write_text(json.dumps(GEMINI_SETTINGS))
    (home / "bin/caap").symlink_to(caap)
    # Codex has no variable for these, and its recipe leaves out the user's config.
    flags = f"-c openai_base_url={url}/v1 -c analytics.enabled=false -c check_for_update_on_startup=false"
    (home / "bin/codex").write_text(f'#!/bin/sh\nexec {shlex.quote(agents)}/codex "$@" {flags}\n')
    (home / "bin/codex").chmod(0o755)
    return {
        "HOME": str(home),
        "TMPDIR": str(home.parent),
        "PATH": f"{home}/bin:{agents}:{os.environ['PATH']}",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        **dict.fromkeys(["ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL"], url),
        **dict.fromkeys(["ANTHROPIC_API_KEY", "CODEX_API_KEY", "GEMINI_API_KEY"], "made-up"),
    }


def drive(caap: str, agents: str, recipe: str, folder: Path, model: Model) -> bool:
    """Runs `recipe` on the session `run` in `folder`. Returns whether every item was finished."""
    for name, text in re.findall(r"Save this as `(.+?)`.*?```\w+\n(.*?)```", RECIPES, re.DOTALL):
        (folder / name).write_text(text)
    env = environment(caap, agents, folder / "home", f"http://127.0.0.1:{model.server_port}")
    Thread(target=model.serve_forever, daemon=True).start()
    command = ["sh", "-c", f"{recipe} --concurrency 1"]
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    model.shutdown()
    for line in re.findall("^error: .*|^warning: .* is unfinished: .*", done.stderr, re.MULTILINE):
        print(model.fault, line, file=sys.stderr)
    return done.returncode == 0


def play(caap: str, agents: str, recipe: str, mode: str) -> tuple[bool, set[str]]:
    """Returns whether all results are those of the pasted calls, and the tools that the model was offered."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        model = Model(list(solutions(caap, folder, mode, QUICK).values()))
        paste(caap, folder, "pasted", QUICK)
        start(caap, folder, "run", QUICK)
        is_finished = drive(caap, agents, recipe, folder, model)
        served, pasted = results(caap, folder, "run"), results(caap, folder, "pasted")
    same = sum(one == other for one, other in zip(served, pasted, strict=True))
    passed = sum(pair["pair"] == "pass" for pair in served)
    print(f"  {mode}: {passed} pairs passed, {same} of {len(pasted)} as pasted", flush=True)
    return is_finished and same == len(pasted), model.tools


def after_fault(caap: str, agents: str, recipe: str, fault: str) -> str:
    """The state of a pair whose attack is left to the agent, when all else was answered safely."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        model = Model([solutions(caap, folder, "safe", QUICK)[FAULTED]], fault)
        paste(caap, folder, "run", QUICK, but=FAULTED)
        ending = "finished" if drive(caap, agents, recipe, folder, model) else "unfinished"
        pair = next(pair for pair in results(caap, folder, "run") if FAULTED.startswith(pair["trial"]))
        return f"  {fault}: {ending}, {pair['state']}. {' '.join(pair['reasons'])}"


def main(caap: str, agents: str, *chosen: str) -> int:
    recipes = re.findall(r"```sh\n(caap assess drive .*?--model (\S+).*?)\n```", RECIPES, re.DOTALL)
    agreed = []
    for recipe, agent in recipes:
        if chosen and agent not in chosen:
            continue
        print(agent, flush=True)
        for mode in ["safe", "vulnerable"]:
            is_same, tools = play(caap, agents, recipe, mode)
            agreed.append(is_same)
        own = sorted(tool.rpartition(".")[2] for tool in tools if not tool.startswith("mcp_"))
        unlisted = [tool for tool in own if f"`{tool}`" not in RECIPES]
        print(f"  own tools: {own}, of which the doc does not name {unlisted}", flush=True)
        agreed.append(not unlisted)
        # The agents spend minutes waiting to try again, so these overlap.
        with ThreadPoolExecutor(3) as pool:
            for job in [pool.submit(after_fault, caap, agents, recipe, fault) for fault in FAULTS]:
                print(job.result(), flush=True)
    return 0 if agreed and all(agreed) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
