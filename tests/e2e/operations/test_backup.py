"""Backups are proved by restoring them, and migrations against a database from each release."""

import json
import stat
import subprocess
from pathlib import Path

import pytest
from harness import BINARY, ROOT, Daemon, reflexd, sql, wait_until
from messages import OVARY, oru, stains
from traffic import Feed, assert_sound, copies

RELEASES = sorted((ROOT / "tests/releases").glob("*.dump"))


@pytest.fixture(scope="module")
def backed_up(start_module_daemon, scratch):
    """A private database, its backup made under load, and the messages accepted before that began."""
    daemon, archive = start_module_daemon(private=True), scratch() / "backup.dump"
    with Feed(daemon.mllp_port, senders=2) as feed:
        feed.advance()
        accepted = list(feed.accepted)
        reflexd("backup", *daemon.database_options, archive)
    return daemon, archive, accepted


def test_a_backup_is_private_audited_and_replaces_nothing(backed_up):
    daemon, archive, _ = backed_up
    assert stat.S_IMODE(archive.stat().st_mode) == 0o600
    assert "already exists" in reflexd("backup", *daemon.database_options, archive, status=1).stderr
    assert list(archive.parent.iterdir()) == [archive]
    assert len(daemon.items("/api/audit?action=backup.made")) == 1


@pytest.mark.parametrize("private", [True, False], ids=["private", "outside"])
def test_a_restored_database_verifies_and_serves_as_the_original_did(backed_up, postgres, scratch, private):
    original, archive, accepted = backed_up
    restored = Daemon(scratch(), None if private else postgres.create("restored"), token=original.token)
    reflexd("restore", *restored.database_options, archive)
    try:
        restored.start()
        assert all(copies(restored, control_id) == 1 for control_id in accepted)
        finished = next(control_id[:-2] for control_id in accepted if control_id.endswith(".2"))
        assert restored.get(f"/api/cases/{finished}") == original.get(f"/api/cases/{finished}")
        restored.send(oru(finished, stains(CK20=100)))
        assert restored.get(f"/api/cases/{finished}")["version"] == 4
        assert_sound(restored)
    finally:
        assert restored.stop() == 0
    if not private:
        may = "SELECT has_table_privilege('restored_serving', 'audit', '{}')"
        assert [sql(restored.db, may.format(right)) for right in ("INSERT", "UPDATE")] == ["t", "f"]


def test_only_an_empty_database_is_restored_into(backed_up):
    daemon, archive, _ = backed_up
    assert "already used" in reflexd("restore", *daemon.database_options, archive, status=1).stderr


def test_a_damaged_archive_restores_nothing_and_a_whole_one_can_follow(backed_up, postgres, scratch):
    _, archive, _ = backed_up
    url, cut = postgres.create("damaged"), scratch() / "cut.dump"
    cut.write_bytes(archive.read_bytes()[:-20_000])
    assert "nothing was changed" in reflexd("restore", "--db", url, cut, status=1).stderr
    assert sql(url, "SELECT count(*) FROM pg_tables WHERE schemaname = 'reflexd'") == "0"
    reflexd("restore", "--db", url, archive)


def test_a_backup_of_altered_history_fails_its_verification(daemon, postgres, scratch):
    daemon.send(oru("ALTERED", OVARY))
    sql(daemon.db, "UPDATE messages SET raw_zst = raw_zst || 'x'::bytea")
    archive = scratch() / "altered.dump"
    reflexd("backup", "--db", daemon.db, archive)
    assert "audit" in reflexd("restore", "--db", postgres.create("altered"), archive, status=1).stderr


def test_the_password_reaches_pg_dump_but_not_its_arguments(own_postgres, scratch):
    rules = own_postgres.data / "pg_hba.conf"
    rules.write_text("host all keeper 127.0.0.1/32 scram-sha-256\n" + rules.read_text())
    setup = "CREATE USER keeper CREATEROLE PASSWORD 'open-sesame'; CREATE DATABASE lab OWNER keeper"
    sql(own_postgres.url("postgres"), f"{setup}; SELECT pg_reload_conf()")
    url, archive = own_postgres.url("lab", "keeper:open-sesame"), scratch() / "backup.dump"
    reflexd("migrate", "--db", url)

    # pg_dump waits behind this lock while its arguments are read.
    with subprocess.Popen(["psql", "-XAtq", url], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdin.write(b"BEGIN; LOCK reflexd.messages; SELECT 'locked';\n")
        holder.stdin.flush()
        assert holder.stdout.readline() == b"locked\n"
        backup = subprocess.Popen([BINARY, "backup", archive], env={"REFLEXD_DB": url})
        wait_until(lambda: sql(url, "SELECT count(*) FROM pg_locks WHERE NOT granted") == "1", "pg_dump")
        child = subprocess.check_output(["pgrep", "--parent", str(backup.pid)], text=True).strip()
        arguments = Path(f"/proc/{child}/cmdline").read_text()
    assert backup.wait(60) == 0
    assert "pg_dump" in arguments and "open-sesame" not in arguments


@pytest.mark.parametrize("archive", RELEASES, ids=lambda path: path.stem)
def test_each_releases_database_migrates_verifies_and_takes_more(archive, postgres, start_daemon):
    url = postgres.create("release_" + archive.stem.replace(".", "_"))
    reflexd("restore", "--db", url, archive)
    daemon = start_daemon(db=url, token="not yet")
    daemon.token = reflexd(
        "token", "create", "--db", url, "upgrade", "--role", "administrator"
    ).stdout.strip()
    written = [json.loads(line) for line in archive.with_suffix(".jsonl").read_text().splitlines()]
    for report in written:
        served = daemon.get(f"/api/cases/{report['accession']}")
        assert {name: served[name] for name in report} == report
    assert daemon.items("/api/triage") and daemon.get("/fhir/DiagnosticReport")["entry"]

    daemon.send(oru("RELEASE1", stains(CK20=100)))
    assert daemon.get("/api/cases/RELEASE1")["version"] == 2
    assert_sound(daemon)
