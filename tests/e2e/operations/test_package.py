"""Installed by CMake or from the Debian package, reflexd needs nothing from the checkout."""

import shlex
import shutil
import subprocess

import pytest
from harness import BINARY, ROOT, Daemon, reflexd
from messages import OVARY, oru, stains


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def without_checkout(program, folder):
    """A script that runs the program with the checkout hidden, where the system lets us hide it."""
    hide = ["unshare", "--mount", "sh", "-c", 'mount -t tmpfs none "$0" && exec "$@"', str(ROOT)]
    can_hide = subprocess.run([*hide, "true"], capture_output=True).returncode == 0
    script = folder / "installed"
    script.write_text(f'#!/bin/sh\nexec {shlex.join([*(hide if can_hide else []), str(program)])} "$@"\n')
    script.chmod(0o755)
    return script


def assert_does_its_job(program, folder, config):
    script = without_checkout(program, folder)
    daemon = Daemon(folder, config=config.read_text())
    try:
        daemon.start(executable=script, cwd="/").send(oru("P1", OVARY | stains(GCDFP15=200)))
        assert daemon.get("/api/cases/P1")["parts"][0]["suggestions"]["ovary-tree"]["result"] == "breast"
        assert "PASSED" in reflexd("selftest", *daemon.database_options, executable=script, cwd="/").stdout
    finally:
        assert daemon.stop() == 0


@pytest.fixture(scope="module")
def package(scratch):
    """The package's file, and the folder into which it is unpacked."""
    if not shutil.which("dpkg-shlibdeps"):
        pytest.skip("needs dpkg-dev")
    folder = scratch()
    run("cpack", "--config", BINARY.parent / "CPackConfig.cmake", "-B", folder)
    (file,) = folder.glob("reflexd_*.deb")
    run("dpkg-deb", "--raw-extract", file, folder / "root")
    return file, folder / "root"


def test_cmake_installs_a_working_daemon_under_its_prefix_alone(scratch):
    prefix = scratch()
    installed = run("cmake", "--install", BINARY.parent, "--prefix", prefix)
    assert all(str(prefix) in line for line in installed.splitlines() if "Installing:" in line)
    assert_does_its_job(prefix / "bin/reflexd", scratch(), prefix / "share/reflexd/reflexd.toml")


def test_the_package_holds_a_working_daemon_and_names_what_it_needs(package, scratch):
    file, root = package
    assert all(
        name in run("dpkg-deb", "--field", file, "Depends") for name in ("libpqxx", "postgresql-client")
    )
    assert (root / "DEBIAN/conffiles").read_text() == "/etc/reflexd/reflexd.toml\n"
    assert_does_its_job(root / "usr/bin/reflexd", scratch(), root / "etc/reflexd/reflexd.toml")


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")
def test_systemd_takes_the_unit_and_rates_it_well_confined(package, scratch):
    _, root = package
    unit = scratch() / "reflexd.service"
    text = (root / "lib/systemd/system/reflexd.service").read_text()
    unit.write_text(text.replace("/usr/bin/reflexd", f"{root}/usr/bin/reflexd"))
    assert "reflexd.service" not in run("systemd-analyze", "verify", "--man=no", unit)
    run("systemd-analyze", "security", "--offline=true", "--threshold=20", unit)


def test_the_man_page_names_every_command(package):
    page = (package[1] / "usr/share/man/man1/reflexd.1").read_text().replace("\\-", "-")
    listing = reflexd("--help").stdout.partition("Subcommands:")[2].splitlines()
    commands = [line.split()[0] for line in listing if line.startswith("  ") and line[2] != " "]
    assert "serve" in commands and [name for name in commands if f" {name}" not in page] == []
