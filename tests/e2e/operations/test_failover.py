"""A primary with a synchronous standby, and two daemons behind HAProxy, all on loopback."""

import collections
import re
import shutil
import signal
import subprocess

import pytest
from harness import ROOT, Postgres, free_port, sql, wait_until
from messages import oru, stains
from receivers import Lis
from traffic import STEPS, Feed, assert_sound, copies, send_until_accepted, set_on_server, try_to_send

Pair = collections.namedtuple("Pair", "primary standby url")


@pytest.fixture
def pair(own_postgres, scratch):
    primary, standby = own_postgres, Postgres(scratch(), initialise=False)
    primary.create("lab")
    standby.tool("pg_basebackup", "-d", primary.url("postgres"), "-R", "--checkpoint=fast", "--no-sync")
    standby.start()
    set_on_server(primary, "synchronous_standby_names", "*")
    state = "SELECT sync_state FROM pg_stat_replication"
    wait_until(lambda: sql(primary.url("lab"), state) == "sync", "the standby")
    # The standby comes first, so that it has to be passed over.
    yield Pair(
        primary, standby, f"postgresql://postgres@127.0.0.1:{standby.port},127.0.0.1:{primary.port}/lab"
    )
    if standby.is_running():
        standby.crash()


@pytest.fixture
def lis():
    with Lis() as receiver:
        yield receiver


@pytest.fixture
def balance(scratch):
    """Runs the sample configuration before two daemons, without TLS, and gives its MLLP port."""
    program = shutil.which("haproxy") or shutil.which("/usr/sbin/haproxy") or pytest.skip("needs haproxy")
    running = []

    def start(*daemons):
        port, file = free_port(), scratch() / "haproxy.cfg"
        text = re.sub(" check-ssl.*", "", (ROOT / "deploy/haproxy.cfg").read_text())
        changes = {"192.0.2.1:2575": f"127.0.0.1:{port}", "192.0.2.1:8080": f"127.0.0.1:{free_port()}"}
        for host, daemon in zip(("192.0.2.11", "192.0.2.12"), daemons):
            changes[f"{host}:2575 port 8080"] = f"127.0.0.1:{daemon.mllp_port} port {daemon.http_port}"
            changes[f"{host}:8080"] = f"127.0.0.1:{daemon.http_port}"
        for sample, here in (changes | {"198.51.100.0/24": "127.0.0.1", "inter 2s": "inter 200ms"}).items():
            text = text.replace(sample, here)
        assert set(re.findall(r"\d+\.\d+\.\d+\.\d+", text)) == {"127.0.0.1"}
        file.write_text(text)
        running.append(subprocess.Popen([program, "-db", "-f", file], stdout=subprocess.DEVNULL))
        return port

    yield start
    for process in running:
        process.terminate()
        process.wait()


def test_losing_the_primary_and_then_a_daemon_loses_nothing_and_keeps_deliveries_in_order(
    pair, lis, balance, start_daemon
):
    first = start_daemon(db=pair.url, config=lis.destination(more="timeout_seconds = 2"))
    second = start_daemon(db=pair.url, token=first.token)
    with Feed(balance(first, second)) as feed:
        feed.advance(40)
        wait_until(lambda: lis.received, "deliveries to begin")
        pair.primary.crash()
        pair.standby.tool("pg_ctl", "-w", "promote")
        feed.advance(40)
        first.stop(signal.SIGKILL)
        feed.advance(40)
    feed.assert_kept_once(second)

    url = pair.standby.url("lab")
    wait_until(lambda: not second.items("/api/deliveries?state=pending"), "the outbox to empty", 90)
    delivered = "SELECT detail, accession, version FROM audit WHERE action = 'delivery.delivered'"
    rows = sql(url, delivered).replace("lis: ", "")
    reports = {control_id: report for control_id, *report in (row.split("|") for row in rows.split("\n"))}
    arrivals = collections.defaultdict(list)
    for accession, version in (reports[message["MSH.10"]] for message in lis.received):
        arrivals[accession].append(int(version))
    assert len(arrivals) * len(STEPS) == len(feed.accepted)
    for versions in arrivals.values():
        assert versions == sorted(versions) and set(versions) == {1, 2, 3}


def test_nothing_is_accepted_that_the_standby_does_not_have(pair, start_daemon):
    sql(pair.primary.url("lab"), "ALTER DATABASE lab SET synchronous_commit = local")
    daemon = start_daemon(db=pair.url, config="[limits]\ndatabase_seconds = 2")
    pair.standby.crash()
    message = oru("SYNC1", stains(CK7=240), control_id="unreplicated")
    assert try_to_send(daemon.mllp_port, message) == "AR"

    # This leaves the commit visible on the primary alone, where a resend must not be taken for safe.
    sql(pair.url, "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'")
    wait_until(lambda: sql(pair.url, "SELECT count(*) FROM messages") == "1", "the local commit")
    assert try_to_send(daemon.mllp_port, message) == "AR"

    pair.standby.start()
    send_until_accepted(daemon.mllp_port, message)
    pair.primary.crash()
    pair.standby.tool("pg_ctl", "-w", "promote")
    assert_sound(daemon)
    assert copies(daemon, "unreplicated") == 1
