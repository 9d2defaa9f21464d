"""Senders that behave as a LIS does, and the proof that all they sent was kept once."""

import itertools
import re
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import Mllp, reflexd, sql, wait_until
from messages import OVARY, oru, stains

# Each changes the case's suggestions, and so makes a version and a delivery.
STEPS = [OVARY | stains(GCDFP15=0), stains(ER=0), stains(CEA=200, CK7=20)]


def try_to_send(port, message):
    """The acknowledgement's code, or None if the connection fails."""
    try:
        with Mllp(socket.create_connection(("127.0.0.1", port), timeout=30)) as link:
            return link.send(message).code
    except OSError:
        return None


def send_until_accepted(port, message):
    wait_until(lambda: try_to_send(port, message) == "AA", "a message to be accepted", 90)


class Feed:
    """While it is entered, senders work through cases, repeating each message until it is accepted."""

    def __init__(self, port, senders=4):
        self.port, self.senders, self.accepted = port, senders, []
        self.stopping, self.pool = threading.Event(), ThreadPoolExecutor(senders)

    def send_cases(self, sender):
        for case in itertools.takewhile(lambda _: not self.stopping.is_set(), itertools.count()):
            for step, results in enumerate(STEPS):
                control_id = f"F{sender}X{case}.{step}"
                send_until_accepted(self.port, oru(f"F{sender}X{case}", results, control_id=control_id))
                self.accepted.append(control_id)
                # Leaves the processor to whatever is being restarted.
                time.sleep(0.002)

    def advance(self, messages=20):
        goal = len(self.accepted) + messages
        wait_until(lambda: len(self.accepted) >= goal, "service to resume", 90)

    def __enter__(self):
        self.running = [self.pool.submit(self.send_cases, sender) for sender in range(self.senders)]
        return self

    def __exit__(self, *_):
        self.stopping.set()
        for sender in self.running:
            sender.result()
        self.pool.shutdown()

    def assert_kept_once(self, daemon):
        stored = [message["control_id"] for message in daemon.items("/api/messages")]
        assert sorted(name for name in stored if name.startswith("F")) == sorted(self.accepted)
        for accession in {control_id.split(".")[0] for control_id in self.accepted}:
            assert daemon.get(f"/api/cases/{accession}")["version"] == len(STEPS)
        assert_sound(daemon)


def assert_sound(daemon, megabytes=120):
    """The daemon is ready, its memory has stayed bounded, and the audit trail verifies."""
    wait_until(lambda: daemon.request("GET", "/readyz").status == 200, "readiness")
    process = Path(f"/proc/{daemon.process.pid}")
    if not re.search(r"lib[at]san", (process / "maps").read_text()):
        assert int(re.search(r"VmHWM:\s*(\d+)", (process / "status").read_text())[1]) < megabytes * 1024
    reflexd("audit", "verify", *daemon.database_options)


def copies(daemon, control_id):
    return len(daemon.items(f"/api/messages?control_id={control_id}"))


def metrics(daemon):
    """Each sample's value, by its name and labels as they are written."""
    answer = daemon.request("GET", "/metrics")
    assert answer.status == 200, answer.text
    samples = (line.rpartition(" ") for line in answer.text.split("\n") if line and line[0] != "#")
    return {name: float(value) for name, _, value in samples}


def set_on_server(server, setting, value):
    """Changes a running PostgreSQL's configuration."""
    url = server.url("postgres")
    sql(url, f"ALTER SYSTEM SET {setting} = '{value}'; SELECT pg_reload_conf()")
    wait_until(lambda: sql(url, f"SHOW {setting}") == value, f"{setting} to change")
