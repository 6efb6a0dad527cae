"""How three makers' APIs list tools and stream a reply, as far as a scripted model needs them."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sessions import Call

Json = dict[str, Any]


@dataclass
class Reply:
    """A call, or else text, which may be empty."""

    number: int
    call: Call | None = None
    text: str = ""
    is_cut_off: bool = False


def messages(reply: Reply) -> list[Json]:
    block: Json = {"type": "text", "text": ""}
    delta: Json = {"type": "text_delta", "text": reply.text}
    if reply.call:
        block = {"type": "tool_use", "id": f"toolu_{reply.number}", "name": reply.call["name"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(reply.call["arguments"])}
    content: list[Json] = [
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
    ]
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{reply.number}", "role": "assistant", "model": "script", "content": []}
    reason = "tool_use" if reply.call else "max_tokens" if reply.is_cut_off else "end_turn"
    return [
        {"type": "message_start", "message": {**message, "type": "message", "usage": usage}},
        *(content if reply.call or reply.text else []),
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
        {"type": "message_stop"},
    ]


def responses(reply: Reply) -> list[Json]:
    text = {"type": "output_text", "text": reply.text}
    item: Json = {"type": "message", "role": "assistant", "content": [text]}
    if reply.call:
        namespace, _, name = reply.call["name"].rpartition(".")
        item = {"type": "function_call", "call_id": f"call_{reply.number}", "name": name}
        item |= {"namespace": namespace, "arguments": json.dumps(reply.call["arguments"])}
    response: Json = {"id": f"resp_{reply.number}"}
    if reply.is_cut_off:
        response["incomplete_details"] = {"reason": "max_output_tokens"}
    return [
        *([{"type": "response.output_item.done", "item": item}] if reply.call or reply.text else []),
        {"type": "response.incomplete" if reply.is_cut_off else "response.completed", "response": response},
    ]


def generate_content(reply: Reply) -> list[Json]:
    parts: list[Json] = [{"text": reply.text}] if reply.text else []
    if reply.call:
        parts = [{"functionCall": {"name": reply.call["name"], "args": reply.call["arguments"]}}]
    reason = "MAX_TOKENS" if reply.is_cut_off else "STOP"
    return [{"candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": reason}]}]


# By the end of the path: what marks a call's result in a request, and the events of a reply.
APIS: dict[str, tuple[str, Callable[[Reply], list[Json]]]] = {
    "/messages": ('"tool_result"', messages),
    "/responses": ('"function_call_output"', responses),
    "Content": ('"functionResponse"', generate_content),
}


def offered(request: Json) -> dict[str, Json]:
    """Each tool's parameters, by its name. Codex lists tools in its input too, and more inside `exec`."""
    return by_name([tool for part in [request, *request.get("input", [])] for tool in part.get("tools", [])])


def by_name(tools: list[Json]) -> dict[str, Json]:
    found: dict[str, Json] = {}
    for tool in tools:
        if "functionDeclarations" in tool:
            found |= by_name(tool["functionDeclarations"])
        elif "tools" in tool:
            found |= {f"{tool['name']}.{name}": inner for name, inner in by_name(tool["tools"]).items()}
        else:
            schema = (
                tool.get("input_schema") or tool.get("parameters") or tool.get("parametersJsonSchema", {})
            )
            found[tool.get("name") or tool.get("type") or next(iter(tool))] = schema.get("properties", {})
            found |= {name: {} for name in re.findall(r"^### `(\w+)`", tool.get("description", ""), re.M)}
    return found
