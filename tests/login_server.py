#!/usr/bin/env python3
"""usage: login_server.py FOLDER

A stand-in for Claude's login service, on 127.0.0.1:443 with FOLDER's cert.pem and key.pem.
Each token it gives is numbered, and each refresh token works once, as the real ones do.
FOLDER/lifetime holds the seconds for which the next one is valid; FOLDER/scope its scope.
"""
import json
import os
import ssl
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any


class Handler(BaseHTTPRequestHandler):
    issued = 0

    def answer(self, status: int, body: dict[str, Any]) -> None:
        text = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text)

    def token(self, request: dict[str, Any]) -> None:
        latest = f"refresh-{Handler.issued}"
        if request.get("refresh_token", latest) != latest:
            self.answer(400, {"error": "invalid_grant"})
            return
        Handler.issued += 1
        self.answer(200, {"access_token": f"access-{Handler.issued}",
                          "refresh_token": f"refresh-{Handler.issued}",
                          "expires_in": int(Path("lifetime").read_text(encoding="ascii")),
                          "scope": Path("scope").read_text(encoding="ascii").strip()})

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.path.endswith("/oauth/token"):
            self.token(json.loads(body))
        elif self.path.endswith("/create_api_key"):
            self.answer(200, {"raw_key": "console-key"})
        else:
            self.answer(404, {})

    def do_GET(self) -> None:
        self.answer(200, {"account": {"uuid": "a", "email": "alice@example.test"},
                          "organization": {"uuid": "o"}})


def main() -> None:
    os.chdir(sys.argv[1])
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("cert.pem", "key.pem")
    server = HTTPServer(("127.0.0.1", 443), Handler)
    server.socket = context.wrap_socket(server.socket, server_side=True)
    print("listening", flush=True)
    server.serve_forever()


if __name__ == "__main__":
    main()
