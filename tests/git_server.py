#!/usr/bin/env python3
"""usage: git_server.py ADDRESS PORT ROOT USER:PASSWORD [CERTIFICATE]

Serves the repositories under ROOT with git http-backend, to that login alone.
ROOT/listening appears once it listens.
"""
import base64
import os
import ssl
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

ADDRESS, PORT, ROOT, LOGIN = sys.argv[1:5]


class Handler(BaseHTTPRequestHandler):
    def answer(self, status: int, headers: list[str], body: bytes) -> None:
        self.send_response(status)
        for header in headers:
            self.send_header(*header.split(": ", 1))
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self) -> None:
        data = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.headers.get("Authorization") != "Basic " + base64.b64encode(LOGIN.encode()).decode():
            self.answer(401, ['WWW-Authenticate: Basic realm="git"'], b"")
            return
        path, _, query = self.path.partition("?")
        output = subprocess.run(["git", "http-backend"], input=data, stdout=subprocess.PIPE, check=False, env={
            "PATH": os.environ["PATH"], "GIT_PROJECT_ROOT": ROOT, "GIT_HTTP_EXPORT_ALL": "1",
            "PATH_INFO": path, "QUERY_STRING": query, "REQUEST_METHOD": self.command, "REMOTE_USER": "user",
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", "")}).stdout
        head, _, body = output.partition(b"\r\n\r\n")
        headers = head.decode().split("\r\n")
        self.answer(int(headers.pop(0).split()[1]) if head.startswith(b"Status:") else 200, headers, body)

    do_POST = do_GET


server = ThreadingHTTPServer((ADDRESS, int(PORT)), Handler)
if len(sys.argv) > 5:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(sys.argv[5])
    server.socket = context.wrap_socket(server.socket, server_side=True)
Path(ROOT, "listening").touch()
server.serve_forever()
