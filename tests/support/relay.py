"""A loopback relay between reflexd and its database, which can lose what a network might."""

import select
import socket
import socketserver
import threading


class Connection(socketserver.BaseRequestHandler):
    def handle(self):
        relay, client = self.server, self.request
        era, doomed = relay.era, False
        with socket.create_connection(("127.0.0.1", relay.target)) as database:
            while True:
                source = select.select([client, database], [], [])[0][0]
                data = source.recv(65536)
                if not data:
                    return
                if source is database and doomed:
                    relay.answers_lost += 1
                    return
                if source is client and relay.marker and relay.marker in data:
                    relay.marker, doomed = None, True
                if era == relay.era:
                    (database if source is client else client).sendall(data)


class Relay(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, target):
        super().__init__(("127.0.0.1", 0), Connection)
        self.target, self.port = target, self.server_address[1]
        self.era, self.marker, self.answers_lost = 0, None, 0
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def hang_open_connections(self):
        """They stay open and carry nothing, as when a firewall forgets them."""
        self.era += 1

    def lose_answer_to(self, marker):
        """The next statement that holds these bytes is run, and its connection is cut as the answer comes."""
        self.marker = marker

    def handle_error(self, *_):
        """Resets are expected here."""

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
