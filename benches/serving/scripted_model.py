"""A model on loopback that makes scripted calls, one in each reply, for an agent that runs one at a time."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from model_apis import APIS, Json, Reply, offered
from sessions import Call

FAULTS = ["401", "429", "500", "empty", "cut off"]
# Gemini CLI first asks, with no tools, which model should take the job.
ROUTING = json.dumps({"complexity_reasoning": "Scripted.", "complexity_score": 90})


class Model(ThreadingHTTPServer):
    """Plays `scripts` in order. A `fault` takes the place of every reply after a script's first call."""

    def __init__(self, scripts: list[list[Call]], fault: str = "") -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.scripts, self.fault = iter(scripts), fault
        self.calls: list[Call] = []
        self.tools: set[str] = set()
        self.replies = 0

    def answer(self, request: Json, results: int) -> Reply | int:
        """The next reply, or an HTTP status."""
        self.replies += 1
        tools = offered(request)
        self.tools.update(tools)
        if not tools:
            return Reply(self.replies, text=ROUTING)
        if results == 0:
            self.calls = next(self.scripts, [])
        elif self.fault.isdigit():
            return int(self.fault)
        elif self.fault:
            is_cut_off = self.fault == "cut off"
            return Reply(self.replies, text="Next I" if is_cut_off else "", is_cut_off=is_cut_off)
        if results >= len(self.calls):
            return Reply(self.replies, text="Done.")
        call = self.calls[results]
        ours = (tool for tool in tools if tool.startswith("mcp_") and tool.endswith(call["name"]))
        name = min(ours, key=len, default=None)
        if name is None:
            return 400
        arguments = {key: fitted(value, tools[name][key]) for key, value in call["arguments"].items()}
        return Reply(self.replies, {"name": name, "arguments": arguments})


def fitted(value: str | list[str], schema: Json) -> object:
    """A script holds only text, and Gemini CLI rejects a call that breaks its tool's schema."""
    if isinstance(value, list) or schema.get("type") == "string":
        return value
    return [value] if schema.get("type") == "array" else json.loads(value)


class Handler(BaseHTTPRequestHandler):
    server: Model
    protocol_version = "HTTP/1.1"

    def do_GET(self) -> None:
        # This makes Codex give up on a WebSocket at once.
        self.send(426 if "Upgrade" in self.headers else 404, "application/json", "{}")

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        path = self.path.partition("?")[0]
        result_mark, events = next(api for end, api in APIS.items() if path.endswith(end))
        reply = self.server.answer(json.loads(body), body.count(result_mark))
        if isinstance(reply, int):
            self.send(reply, "application/json", json.dumps({"error": {"code": reply, "message": "Fault."}}))
        elif path.endswith(":generateContent"):
            self.send(200, "application/json", json.dumps(events(reply)[0]))
        else:
            self.send(200, "text/event-stream", "".join(map(as_event, events(reply))))

    def send(self, status: int, kind: str, body: str) -> None:
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, format: str, *args: object) -> None:
        pass


def as_event(event: Json) -> str:
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"
