#!/usr/bin/env python3
"""usage: team_server.py FOLDER

Serves FOLDER over TLS on loopback, with its cert.pem and key.pem, and prints the port.
A request for /to/URL is redirected to URL.
"""
import os
import ssl
import sys
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self) -> None:
        if not self.path.startswith("/to/"):
            super().do_GET()
            return
        self.send_response(302)
        self.send_header("Location", self.path[len("/to/"):])
        self.send_header("Content-Length", "0")
        self.end_headers()


def main() -> None:
    os.chdir(sys.argv[1])
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("cert.pem", "key.pem")
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.socket = context.wrap_socket(server.socket, server_side=True)
    print(server.server_port, flush=True)
    server.serve_forever()


if __name__ == "__main__":
    main()
