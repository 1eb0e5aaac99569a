#!/usr/bin/env python3
"""usage: clients.py HOST

In a session: holds 500 tunnels to HOST's port 53, an echo server of servers.py,
beside clients that stall or vanish. Fails unless every tunnel is served.
"""
import socket
import struct
import sys

PROXY = ("127.0.0.1", 31280)
HOST = sys.argv[1].encode()


def client(request: bytes) -> socket.socket:
    connection = socket.create_connection(PROXY, timeout=60)
    connection.sendall(request)
    return connection


def expect(connection: socket.socket, ending: bytes) -> None:
    data = b""
    while not data.endswith(ending):
        part = connection.recv(4096)
        assert part, data
        data += part


TUNNEL = b"CONNECT %s:53 HTTP/1.1\r\n\r\n" % HOST
stalled = [client(b"GET http://" + b"x" * 60000) for _ in range(50)]
stalled += [client(b"") for _ in range(50)]
stalled += [client(b"GET http://%s/bulk/8000000 HTTP/1.1\r\n\r\n" % HOST) for _ in range(10)]
stalled += [client(b"POST http://%s/ HTTP/1.1\r\nContent-Length: 9\r\n\r\n" % HOST)
            for _ in range(10)]
for n in range(100):
    with client(TUNNEL) as vanishing:
        vanishing.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", n % 2, 0))
tunnels = [client(TUNNEL) for _ in range(500)]
for tunnel in tunnels:
    expect(tunnel, b"hello\n")
for n, tunnel in enumerate(tunnels):
    tunnel.sendall(bytes(n))
    tunnel.shutdown(socket.SHUT_WR)
for n, tunnel in enumerate(tunnels):
    expect(tunnel, b"got %d\n" % n)
