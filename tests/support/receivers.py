"""Systems that reflexd delivers to, on loopback. The HL7 one is built on python-hl7."""

import asyncio
import json
import ssl
import subprocess
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import hl7.mllp
from harness import free_port, wait_until


class Receiver:
    def __init__(self):
        self.received, self.port = [], free_port()

    def wait_for(self, count):
        wait_until(lambda: len(self.received) >= count, f"{count} deliveries")
        return self.received[:count]


async def accept(message, writer):
    writer.writemessage(message.create_ack())


class Lis(Receiver):
    """`answer(message, writer)` is a coroutine, and may be replaced at any time."""

    def __init__(self, answer=accept, tls=None):
        super().__init__()
        self.answer, self.tls, self.thread = answer, tls, None

    def destination(self, name="lis", more=""):
        return f'[destinations.{name}]\naddress = "127.0.0.1:{self.port}"\n{more}\n'

    async def converse(self, reader, writer):
        with suppress(asyncio.IncompleteReadError, asyncio.CancelledError, OSError):
            while not writer.is_closing():
                self.received.append(message := await reader.readmessage())
                await self.answer(message, writer)
        writer.close()

    async def serve(self, listening):
        self.loop, self.stopping = asyncio.get_running_loop(), asyncio.Event()
        options = {"host": "127.0.0.1", "port": self.port, "encoding": "utf-8", "ssl": self.tls}
        async with await hl7.mllp.start_hl7_server(self.converse, **options):
            listening.set()
            await self.stopping.wait()

    def __enter__(self):
        listening = threading.Event()
        self.thread = threading.Thread(target=asyncio.run, args=[self.serve(listening)])
        self.thread.start()
        assert listening.wait(10)
        return self

    def __exit__(self, *_):
        self.loop.call_soon_threadsafe(self.stopping.set)
        self.thread.join()


class FhirServer(Receiver):
    """Gives each of `answers`, as (status, body), and then accepts. Keeps (path, headers, bundle)."""

    def __init__(self, answers=(), tls=None):
        super().__init__()
        received, remaining = self.received, iter(answers)

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                bundle = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                received.append((self.path, self.headers, bundle))
                status, body = next(remaining, (200, '{"resourceType": "Bundle"}'))
                self.send_response(status)
                self.send_header("Content-Length", len(body))
                self.end_headers()
                self.wfile.write(body.encode())

        self.server = ThreadingHTTPServer(("127.0.0.1", self.port), Handler)
        self.scheme = "https" if tls else "http"
        if tls:
            self.server.socket = tls.wrap_socket(self.server.socket, server_side=True)

    def destination(self, more=""):
        address = f"{self.scheme}://127.0.0.1:{self.port}/r4"
        return f'[destinations.repository]\nprotocol = "fhir"\naddress = "{address}"\n{more}\n'

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=[0.05]).start()
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()


def self_signed(folder, name, subject="IP:127.0.0.1"):
    """The paths of a new certificate, which is its own authority, and of its key."""
    certificate, key = folder / f"{name}.pem", folder / f"{name}.key"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2".split()
    names = ["-subj", f"/CN={name}", "-addext", f"subjectAltName={subject}"]
    subprocess.run([*command, *names, "-out", certificate, "-keyout", key], check=True, capture_output=True)
    return certificate, key


def server_context(identity, client_authority=None):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(*identity)
    if client_authority:
        context.load_verify_locations(client_authority)
        context.verify_mode = ssl.CERT_REQUIRED
    return context
