#!/usr/bin/env python3
"""usage: mock_api.py PORT SCRIPT.json RESULTS.jsonl [REQUESTS.jsonl]

A loopback stand-in for the Messages API that makes Claude Code run a fixed list of tool calls.

SCRIPT.json     [{"name": "Read", "input": {"file_path": "/x"}}, ...]; read again on every request
RESULTS.jsonl   gains one line per finished call: {"step", "name", "input", "is_error", "text"}
REQUESTS.jsonl  gains one line per request: {"method", "path", "headers"}, names in lower case
                and beside it, the file "prompt" is the body of the last request that offered tools
PORT            0 picks a free one; the port is printed once the server is listening

Point Claude Code at it with ANTHROPIC_BASE_URL=http://127.0.0.1:PORT and any ANTHROPIC_API_KEY.
The position in the script is carried in the tool-use ids, so one server can serve many runs.
"""
import json
import os
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Optional

Json = dict[str, Any]
ID_PREFIX = "toolu_step_"


def append(path: str, record: Json) -> None:
    with open(path, "a", encoding="utf-8") as file:
        file.write(json.dumps(record) + "\n")


def last_result(messages: list[Json]) -> tuple[int, Optional[Json]]:
    """Return (step, block) for the newest tool result, or (-1, None) before the first call."""
    found: tuple[int, Optional[Json]] = (-1, None)
    for message in messages:
        if isinstance(message["content"], list):
            for block in message["content"]:
                if block.get("type") == "tool_result":
                    found = (int(block["tool_use_id"][len(ID_PREFIX):]), block)
    return found


def result_text(block: Json) -> str:
    content = block.get("content", "")
    if isinstance(content, str):
        return content
    return "".join(part.get("text", "") for part in content)


def next_call(request: Json) -> Optional[Json]:
    """Record the result this request carries; return the next tool call, or None at the end."""
    if not request.get("tools"):  # a side request, such as naming the conversation
        return None
    with open(sys.argv[2], encoding="utf-8") as file:
        script = json.load(file)
    step, block = last_result(request["messages"])
    if block is not None:
        append(sys.argv[3], {"step": step, **script[step], "text": result_text(block),
                             "is_error": bool(block.get("is_error"))})
    step += 1
    if step >= len(script):
        return None
    return {"type": "tool_use", "id": f"{ID_PREFIX}{step}", **script[step]}


def events(request: Json) -> list[Json]:
    call = next_call(request)
    if call:
        block = {**call, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call["input"])}
    else:
        block = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": "done"}
    message = {"id": "msg_" + os.urandom(8).hex(), "type": "message", "role": "assistant",
               "model": request["model"], "content": [],
               "usage": {"input_tokens": 1, "output_tokens": 1}}
    return [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"},
         "usage": {"output_tokens": 1}},
        {"type": "message_stop"},
    ]


class Handler(BaseHTTPRequestHandler):
    def parse_request(self) -> bool:
        parsed = super().parse_request()
        if parsed and len(sys.argv) > 4:
            headers = {name.lower(): value for name, value in self.headers.items()}
            append(sys.argv[4], {"method": self.command, "path": self.path, "headers": headers})
        return parsed

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if not self.path.split("?")[0].endswith("/v1/messages"):
            self.send_error(404)
            return
        request = json.loads(body)
        if request.get("tools") and len(sys.argv) > 4:
            with open(os.path.join(os.path.dirname(sys.argv[4]), "prompt"), "wb") as file:
                file.write(body)
        stream = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n"
                         for event in events(request)).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(stream)))
        self.end_headers()
        self.wfile.write(stream)

    def log_message(self, *args: Any) -> None:
        pass


if __name__ == "__main__":
    if len(sys.argv) not in (4, 5):
        sys.exit(__doc__)
    server = ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler)
    print(server.server_port, flush=True)
    server.serve_forever()
