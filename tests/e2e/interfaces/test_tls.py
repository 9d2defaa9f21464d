"""TLS, client certificates and allowed addresses on the two listeners."""

import http.client
import shutil
import signal
import socket
import ssl
import subprocess

import pytest
from harness import Mllp, free_port, reflexd, wait_until
from messages import oru, stains
from traffic import try_to_send


@pytest.fixture(scope="module")
def pki(scratch):
    """A folder of NAME.pem and NAME.key. All but `stranger` are signed by `ca`."""
    folder = scratch()
    signed = "-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1"
    for name in "ca", "stranger", "server", "renewed", "sender":
        command = f"openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -subj /CN={name}"
        command += f" -out {name}.pem -keyout {name}.key {'' if name in ('ca', 'stranger') else signed}"
        subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    return folder


def tls_config(folder, name="server", client_ca=None):
    keys = f'certificate = "{folder}/{name}.pem"\nkey = "{folder}/{name}.key"\n'
    keys += f'client_ca = "{client_ca}"\n' if client_ca else ""
    return f"[mllp]\n{keys}[http]\n{keys}"


def connect(pki, port, identity=None):
    context = ssl.create_default_context(cafile=pki / "ca.pem")
    if identity:
        context.load_cert_chain(pki / f"{identity}.pem", pki / f"{identity}.key")
    return context.wrap_socket(socket.create_connection(("127.0.0.1", port), 30), server_hostname="127.0.0.1")


def send_over(connected, accession):
    with Mllp(connected) as link:
        return link.send(oru(accession, stains(CK7=240))).code


def status_over(connected, daemon, path):
    with connected:
        client = http.client.HTTPConnection("127.0.0.1")
        client.sock = connected
        client.request("GET", path, headers={"Authorization": f"Bearer {daemon.token}"})
        return client.getresponse().status


@pytest.fixture(scope="module")
def guarded(pki, start_module_daemon):
    return start_module_daemon(config=tls_config(pki, client_ca=pki / "ca.pem"))


def test_a_client_with_a_signed_certificate_is_served(pki, guarded):
    assert send_over(connect(pki, guarded.mllp_port, "sender"), "TLS1") == "AA"
    assert status_over(connect(pki, guarded.http_port, "sender"), guarded, "/api/cases/TLS1") == 200


@pytest.mark.parametrize("identity", [None, "stranger"])
def test_a_client_without_one_is_not(pki, guarded, identity):
    with pytest.raises(OSError):
        send_over(connect(pki, guarded.mllp_port, identity), "TLS2")
    with pytest.raises(OSError):
        status_over(connect(pki, guarded.http_port, identity), guarded, "/healthz")
    assert status_over(connect(pki, guarded.http_port, "sender"), guarded, "/api/cases/TLS2") == 404


def test_a_tls_listener_answers_nothing_in_the_clear(guarded):
    assert try_to_send(guarded.mllp_port, oru("TLS3", stains(CK7=240))) is None
    with pytest.raises((OSError, http.client.HTTPException)):
        guarded.request("GET", "/healthz")
    wait_until(lambda: "TLS handshake with 127.0.0.1 failed" in guarded.log.read_text(), "the warning")


def test_sighup_takes_a_renewed_certificate_but_not_a_broken_one(pki, scratch, start_daemon):
    live = scratch()

    def install(certificate, key):
        shutil.copy(pki / f"{certificate}.pem", live / "server.pem")
        shutil.copy(pki / f"{key}.key", live / "server.key")

    def names_shown():
        for port in daemon.mllp_port, daemon.http_port:
            with connect(pki, port) as connected:
                yield connected.getpeercert()["subject"][0][0][1]

    install("server", "server")
    daemon = start_daemon(config=tls_config(live))
    opened_before = connect(pki, daemon.mllp_port)
    install("renewed", "server")
    # The first listener's files are sound, and must still not be taken alone.
    daemon.config.write_text(tls_config(live).replace(f"{live}/server", f"{pki}/renewed", 2))
    daemon.process.send_signal(signal.SIGHUP)
    wait_until(lambda: "kept the old configuration" in daemon.log.read_text(), "the complaint")
    assert list(names_shown()) == ["server", "server"]
    install("renewed", "renewed")
    daemon.reconfigure(tls_config(live))
    assert list(names_shown()) == ["renewed", "renewed"]
    assert send_over(opened_before, "TLS4") == "AA"


def test_only_allowed_addresses_may_connect(start_daemon):
    daemon = start_daemon(config='[mllp]\nallow = ["127.0.1.0/24"]\n[http]\nallow = ["127.0.1.7"]')

    def connect_from(source, port):
        return socket.create_connection(("127.0.0.1", port), 30, (source, 0))

    assert send_over(connect_from("127.0.1.9", daemon.mllp_port), "ALLOW1") == "AA"
    with pytest.raises(OSError):
        send_over(connect_from("127.0.2.9", daemon.mllp_port), "ALLOW2")
    with pytest.raises(OSError):
        status_over(connect_from("127.0.1.9", daemon.http_port), daemon, "/healthz")
    assert status_over(connect_from("127.0.1.7", daemon.http_port), daemon, "/api/cases/ALLOW2") == 404

    daemon.reconfigure('[mllp]\nallow = ["127.0.2.9"]')
    assert send_over(connect_from("127.0.2.9", daemon.mllp_port), "ALLOW2") == "AA"
    assert "refused 127.0.2.9" in daemon.log.read_text()


@pytest.mark.parametrize(
    "listener, config, remedy",
    [
        ("mllp", "", "a TLS certificate or an `allow` list"),
        ("http", "", "a TLS certificate"),
        ("http", '[http]\nallow = ["127.0.0.1"]', "a TLS certificate"),
    ],
)
def test_an_unprotected_listener_off_loopback_does_not_start(guarded, scratch, listener, config, remedy):
    # The address is reserved for documentation and belongs to no interface, so nothing could listen on it.
    addresses = {name: f"127.0.0.1:{free_port()}" for name in ("mllp", "http")} | {listener: "192.0.2.1:2575"}
    file = scratch() / "reflexd.toml"
    file.write_text(config)
    options = [
        "--config",
        file,
        "--data",
        file.parent,
        "--mllp",
        addresses["mllp"],
        "--http",
        addresses["http"],
    ]
    refusal = reflexd("serve", "--db", guarded.db, *options, status=1).stderr
    assert "192.0.2.1 is not a loopback address" in refusal and refusal.strip().endswith(remedy)
