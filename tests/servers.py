#!/usr/bin/env python3
"""usage: servers.py web ADDRESS PORT LOG [CERTIFICATE]
       servers.py proxy ADDRESS PORT LOG USER:PASSWORD [CERTIFICATE]
       servers.py echo ADDRESS PORT LOG
       servers.py abstract NAME LOG

Servers for the tests of the network wall. LOG appears once they listen, and
gains a line for each request.

web       /stream sends a line, and another once LOG.go exists; /bulk/N sends N
          bytes; /X is the file LOG.d/X if there is one; all else answers in JSON
proxy     a company's proxy: CONNECT only
echo      TCP: greets, and after the end of input says how much came; UDP: echoes
abstract  the same on an abstract Unix socket
"""
import base64
import hashlib
import json
import select
import socket
import socketserver
import ssl
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

KIND = sys.argv[1]
LOG = Path(sys.argv[3 if KIND == "abstract" else 4])


def log(entry: object) -> None:
    with LOG.open("a", encoding="utf-8") as file:
        file.write(json.dumps(entry) + "\n")


class Web(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def body(self) -> bytes:
        if "Transfer-Encoding" not in self.headers:
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        parts = []
        while size := int(self.rfile.readline(), 16):
            parts.append(self.rfile.read(size + 2)[:-2])
        self.rfile.readline()
        return b"".join(parts)

    def answer(self, data: bytes, status: int = 200) -> None:
        self.send_response(status)
        self.send_header("Content-Length", str(len(data)))
        if data.startswith(b"<!DOCTYPE html>"):
            self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(data)

    def stream(self) -> None:
        self.send_response(200)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        self.wfile.write(b"6\r\nfirst\n\r\n")
        while not Path(f"{LOG}.go").exists():
            time.sleep(0.05)
        self.wfile.write(b"5\r\nlast\n\r\n0\r\n\r\n")

    def do_GET(self) -> None:
        digest = hashlib.sha256(self.body()).hexdigest()
        log({"path": self.path, "client": self.client_address[1],
             "headers": {name.lower(): value for name, value in self.headers.items()}})
        if self.path.endswith("/stream"):
            self.stream()
        elif self.path.startswith("/bulk/"):
            self.answer(bytes(int(self.path[len("/bulk/"):])))
        elif (file := Path(f"{LOG}.d{self.path.split('?')[0]}")).is_file():
            self.answer(file.read_bytes())
        elif self.path.startswith("/files/"):
            self.answer(b"", 404)
        else:
            self.answer(json.dumps({"reached": self.headers["Host"],
                                    "sha256": digest}).encode() + b"\n")

    do_POST = do_GET

    def log_message(self, format: str, *args: object) -> None:
        pass


class Proxy(Web):
    def do_CONNECT(self) -> None:
        log(self.path)
        password = base64.b64encode(sys.argv[5].encode()).decode()
        if self.headers["Proxy-Authorization"] != f"Basic {password}":
            self.answer(b"", 407)
            return
        self.close_connection = True
        host, port = self.path.rsplit(":", 1)
        with socket.create_connection((host, int(port))) as server:
            self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            other = {server: self.connection, self.connection: server}
            while True:
                ready = select.select(list(other), [], [])[0][0]
                if not (data := ready.recv(1 << 16)):
                    return
                other[ready].sendall(data)


class Echo(socketserver.StreamRequestHandler):
    def handle(self) -> None:
        log("stream")
        self.wfile.write(b"hello\n")
        self.wfile.write(b"got %d\n" % len(self.rfile.read()))


class Datagram(socketserver.DatagramRequestHandler):
    def handle(self) -> None:
        log("datagram")
        self.wfile.write(self.rfile.read())


def make_server() -> socketserver.BaseServer:
    socketserver.TCPServer.request_queue_size = 1024
    socketserver.TCPServer.allow_reuse_address = True
    if KIND == "abstract":
        return socketserver.ThreadingUnixStreamServer("\0" + sys.argv[2], Echo)
    address = (sys.argv[2], int(sys.argv[3]))
    if KIND == "echo":
        udp = socketserver.UDPServer(address, Datagram)
        threading.Thread(target=udp.serve_forever).start()
        return socketserver.ThreadingTCPServer(address, Echo)
    server = ThreadingHTTPServer(address, Web if KIND == "web" else Proxy)
    for certificate in sys.argv[5 if KIND == "web" else 6:]:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate)
        server.socket = context.wrap_socket(server.socket, server_side=True)
    return server


SERVER = make_server()
LOG.touch()
SERVER.serve_forever()
