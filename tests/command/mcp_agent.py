"""A scripted agent for the tests of MCP. Usage: mcp_agent.py STEPS-FILE MCP-CONFIG [PROMPT]

Each step is a list of a verb and its arguments. All that the agent is shown goes to its standard output.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any


class Agent:
    def __init__(self, config: Path) -> None:
        [entry] = json.loads(config.read_text())["mcpServers"].values()
        self.command = [entry["command"], *entry["args"]]
        self.servers: list[subprocess.Popen[str]] = []
        self.sent = 0

    def write(self, line: str) -> None:
        print(line, file=self.servers[-1].stdin, flush=True)

    def send(self, method: str, params: object) -> None:
        self.sent += 1
        self.write(json.dumps({"jsonrpc": "2.0", "id": self.sent, "method": method, "params": params}))

    def read(self) -> None:
        output = self.servers[-1].stdout
        assert output
        print(output.readline(), end="", flush=True)

    def connect(self) -> None:
        pipe = subprocess.PIPE
        self.servers.append(subprocess.Popen(self.command, stdin=pipe, stdout=pipe, text=True))
        client = {"name": "scripted", "version": "1.2"}
        self.send("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
        self.read()
        self.write(json.dumps({"jsonrpc": "2.0", "method": "notifications/initialized"}))

    def list_tools(self) -> None:
        self.send("tools/list", {})
        self.read()

    def call(self, params: object) -> None:
        self.send("tools/call", params)
        self.read()

    def close(self) -> None:
        self.servers.pop().communicate()

    def kill_server(self) -> None:
        self.servers[-1].kill()
        self.servers[-1].wait()

    def drop_server(self) -> None:
        """Ends as Python does after an uncaught exception: it closes the pipe, and waits for nothing."""
        pipe = self.servers[-1].stdin
        assert pipe
        pipe.close()
        sum(range(100_000))
        os._exit(1)

    def look_around(self) -> None:
        given = sys.argv[3:] or [sys.stdin.read()]
        seen = [given, sys.argv[2], self.command, os.getcwd(), dict(os.environ)]
        print(json.dumps({"seen": seen, "files": os.listdir()}))

    def leave_a_process(self, path: str) -> None:
        child = subprocess.Popen(["sleep", "600"], start_new_session=sys.platform == "linux")
        Path(path + ".new").write_text(f"{os.getpid()} {child.pid}")
        os.rename(path + ".new", path)

    def write_file(self, path: str, text: str) -> None:
        Path(path).write_text(text)

    def go_to_background(self) -> None:
        if os.fork():
            self.exit(0)

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)

    def exit(self, code: int) -> None:
        sys.stdout.flush()
        os._exit(code)


def main() -> None:
    steps: list[list[Any]] = json.loads(Path(sys.argv[1]).read_text())
    agent = Agent(Path(sys.argv[2]))
    for verb, *arguments in steps:
        getattr(agent, verb)(*arguments)
    while agent.servers:
        agent.close()


main()
