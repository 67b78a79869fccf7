"""Apptainer and rootless Podman keep the promises of the engines' interface."""

import json
import os
import secrets
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support import podman
from tests.support.apptainer import apptainer_settings
from tests.support.cli import TFWHEELS, tfwheels
from tests.support.engine import BASE_IMAGE
from tests.support.machine import run
from tfwheels.containers import images
from tfwheels.containers.apptainer import owners
from tfwheels.containers.choice import connect
from tfwheels.containers.container import Spec, temporary_container
from tfwheels.containers.engine import GoneError, InUseError, NoEngineError
from tfwheels.containers.network import network_for
from tfwheels.errors import JobError
from tfwheels.progress import Reporter

LOGIN = "http://me:s3cret@127.0.0.1:9"


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def output_of(engine, spec):
    lines = []
    with temporary_container(engine, spec) as container:
        container.start()
        assert container.follow(lines.append, Reporter()).exit_code == 0, lines
    return lines


@pytest.fixture(scope="module")
def apptainer(tmp_path_factory):
    """Its folder has the characters that Apptainer's own flags give a meaning to."""
    settings = {
        **apptainer_settings(),
        "TFWHEELS_APPTAINER_DIR": str(tmp_path_factory.mktemp("a") / 'a b,"c"'),
    }
    with pytest.MonkeyPatch.context() as patch:
        for name, value in settings.items():
            patch.setenv(name, value)
        engine = connect("apptainer")
        engine.pull_image(BASE_IMAGE, Reporter())
        yield engine


@pytest.fixture(scope="module")
def rootless(podman_user):
    """A service that the user has started, with a login in its proxy."""
    address = f"unix://{podman_user.home}/run/{secrets.token_hex(2)}.sock"
    command = podman_user.command(
        "podman", "system", "service", "--time=0", address, env={"ftp_proxy": LOGIN}
    )
    service, engines = subprocess.Popen(command, cwd="/", start_new_session=True), []

    def answers():
        with suppress(NoEngineError), pytest.MonkeyPatch.context() as patch:
            patch.setenv("CONTAINER_HOST", address)
            engines.append(connect("podman"))
        return engines

    try:
        eventually(answers)
        yield engines[0]
    finally:
        os.killpg(service.pid, 9)
        service.wait()


@pytest.fixture(params=["apptainer", "rootless"])
def each_engine(request):
    return request.getfixturevalue(request.param)


def test_files_go_in_and_out_and_lines_arrive_whole(each_engine, tmp_path):
    content = os.urandom(3_000_001)
    (tmp_path / "in").write_bytes(content)
    script = "mkdir /a/out; cat /a/b/big /a/note >/a/out/2; : >/a/out/1;"
    script += "printf 'one\\ntw'; sleep 0.2; echo o; exit 7"
    lines = []
    with temporary_container(each_engine, Spec(BASE_IMAGE, ["sh", "-c", script])) as container:
        container.put_files({"/a/note": b"end"})
        container.lend_files({"/a/b/big": tmp_path / "in"})
        container.start()
        state = container.follow(lines.append, Reporter())
        files = [(file.name, b"".join(file.chunks)) for file in container.files_in("/a/out")]
        assert container.read_file("/etc/debian_version").startswith(b"12")
        with pytest.raises(GoneError):
            container.read_file("/absent")
    assert (state.exit_code, lines) == (7, ["one", "two"])
    assert files == [("1", b""), ("2", content + b"end")]
    with pytest.raises(GoneError):
        container.state()


def test_a_name_is_taken_only_once_and_a_stop_is_gentle(each_engine):
    script = "trap 'echo saved; exit 5' TERM; echo ready; while :; do sleep 0.1; done"
    spec, lines = Spec(BASE_IMAGE, ["sh", "-c", script], name="only", labels={"kind": "a", "cell": "b"}), []
    with temporary_container(each_engine, spec) as first:
        assert each_engine.find_container("only").id == first.id
        with pytest.raises(InUseError):
            each_engine.create_container(spec)
        first.start()
        assert each_engine.container_names(kind="a", cell="b") == [f"{each_engine.prefix}-only"]
        assert each_engine.container_names(kind="a", cell="c") == []
        state = first.follow(lines.append, Reporter(), lambda: lines and first.stop())
        assert (state.exit_code, lines, state.labels["cell"]) == (5, ["ready", "saved"], "b")
        each_engine.remove_stopped_containers(kind="a")
        assert each_engine.find_container("only") is None


def test_volumes_are_found_by_all_their_labels_and_stay_while_in_use(each_engine):
    first, second = (each_engine.volume(f"v-{cell}", kind="test", cell=cell) for cell in "ab")
    assert each_engine.volume("v-a", kind="test", cell="a") == first
    assert each_engine.volumes(kind="test", cell="b") == [second]
    spec = Spec(
        BASE_IMAGE, ["sh", "-c", "head -c 90000 /dev/zero >/v/a; chmod 500 /v"], volumes={"/v": first}
    )
    output_of(each_engine, spec)
    with temporary_container(each_engine, spec):
        stored = {item.name: (item.size // 90000, item.in_use) for item in each_engine.stored_volumes("test")}
        assert stored == {first: (1, True), second: (0, False)}
        assert [each_engine.remove_volume(name) for name in (first, second)] == [False, True]
    assert each_engine.remove_volume(first)
    assert each_engine.volumes(kind="test") == []


def test_without_a_network_only_a_loopback_of_its_own_is_left(each_engine):
    with socket.create_server(("127.0.0.1", 0)) as server:
        script = f"(: </dev/tcp/localhost/{server.getsockname()[1]}) 2>&1 | grep -o 'Connection refused' || :"
        command = ["bash", "-c", script]
        assert set(output_of(each_engine, Spec(BASE_IMAGE, command))) == {"Connection refused"}
        assert (
            output_of(each_engine, Spec(BASE_IMAGE, command, network=network_for(each_engine, Reporter())))
            == []
        )


DOCKERFILE = b"""
ARG BASE_IMAGE
FROM ${BASE_IMAGE}
USER root
ARG GIVEN
ARG DEFAULT=plain
COPY scripts/a.txt extra-ca.crt /opt/here/
# A comment.
RUN echo "$GIVEN $DEFAULT ${UNDECLARED:-} $(cat /opt/here/a.txt)" >/seen \\
    && env >>/seen
ENV PATH=/opt/here:$PATH \\
    GREETING="a b" FROM_ARG=${DEFAULT}
RUN [ "$GIVEN" != fail ] || { echo the reason; exit 3; }
"""


def test_a_dockerfile_means_the_same_and_no_secret_gets_in(each_engine, monkeypatch, tmp_path):
    monkeypatch.setattr(
        images, "build_context", lambda name: {"Dockerfile": DOCKERFILE, "scripts/a.txt": b"A"}
    )
    for name in ("ftp_proxy", "HTTPS_PROXY", "APPTAINERENV_TOKEN", "GITHUB_TOKEN"):
        monkeypatch.setenv(name, LOGIN)
    (tmp_path / "s3cret").touch()
    monkeypatch.setenv("APPTAINER_BIND", f"{tmp_path}:/mnt")
    network = network_for(each_engine, Reporter())

    def build(given):
        arguments = {"GIVEN": given, "UNDECLARED": "x"}
        return images.ensure_image(each_engine, "verify", BASE_IMAGE, arguments, network, Reporter())

    image, awkward = build("given"), 'it\'s $(not run) `a`, "b"\\'
    script = f"cat /seen; cat /proc/[0-9]*/environ | tr '\\0' '\\n'; ls /mnt {tmp_path} {Path.home()}; umask"
    spec = Spec(image.id, ["sh", "-c", script], env={"AWKWARD": awkward, "EMPTY": ""}, network=network)
    lines = output_of(each_engine, spec)
    assert (lines[0], lines[-1]) == ("given plain  A", "0022")
    assert {"GREETING=a b", "FROM_ARG=plain", f"AWKWARD={awkward}", "EMPTY=", "HOME=/root"} <= set(lines)
    assert any(line.startswith("PATH=/opt/here:/usr/") for line in lines)
    assert [line for line in lines if "s3cret" in line] == []
    with pytest.raises(JobError, match="\n  the reason\n"):
        build("fail")
    assert image.name in [item.name for item in each_engine.stored_images() if item.size > 50e6]
    each_engine.remove_image(image.name)
    assert each_engine.find_image(image.name) is None


def test_a_link_that_a_container_leaves_does_not_lead_to_the_users_files(apptainer, tmp_path):
    (tmp_path / "key").write_text("mine")
    with temporary_container(
        apptainer, Spec(BASE_IMAGE, ["ln", "-s", f"{tmp_path}/key", "/tmp/out"])
    ) as container:
        container.start()
        container.follow(print, Reporter())
        with pytest.raises(JobError, match="is not followed"):
            container.read_file("/tmp/out")


HOLDER = """
import sys, time
from tfwheels.containers.choice import connect
from tfwheels.containers.container import Spec
engine = connect("apptainer")
for name in ("held", None):
    command = ["sh", "-c", "setsid sleep $0 & wait", sys.argv[2]]
    engine.create_container(Spec(sys.argv[1], command, name)).start()
print(flush=True)
time.sleep(600)
"""


def processes_with(word):
    found = []
    for file in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            found += [file] if word.encode() in file.read_bytes() else []
    return found


def test_containers_end_with_a_killed_run_and_another_machine_learns_it(apptainer, monkeypatch):
    mark = f"600.{secrets.randbelow(10**9)}"
    with subprocess.Popen([sys.executable, "-c", HOLDER, BASE_IMAGE, mark], stdout=subprocess.PIPE) as holder:
        try:
            holder.stdout.readline()
            held = apptainer.find_container("held")
            held.stop()
            held.remove()
            assert held.state().running
            assert f"kill {holder.pid}" in apptainer.how_to_end(f"{apptainer.prefix}-held")
        finally:
            holder.kill()
    eventually(lambda: not processes_with(mark))
    assert (held.state().status, held.state().exit_code) == ("exited", 137)
    with monkeypatch.context() as another_machine:
        another_machine.setattr(owners, "_process_table", lambda: "another")
        assert held.state().running
        another_machine.setattr(owners, "SILENCE_SECONDS", 0)
        assert not held.state().running
    apptainer.remove_stopped_containers()
    assert [*apptainer.folders.shared.glob("containers/*"), *apptainer.folders.shared.glob("files/*")] == []


IMAGE_MAKER = '''
import sys
from tfwheels.containers import choice, images, network
from tfwheels.progress import Reporter
images.build_context = lambda name: {"Dockerfile": b"""FROM $BASE_IMAGE
RUN apt-get update -qq && apt-get install -qq -y patch && useradd -m other && chown -R other:staff /opt
"""}
engine = choice.connect()
reach = network.network_for(engine, Reporter())
print(engine.name, images.ensure_image(engine, "verify", sys.argv[1], {}, reach, Reporter()).name)
'''


def test_a_user_without_subordinate_ids_installs_packages_and_owns_every_file(apptainer_user):
    folder = apptainer_user.new_folder()
    env = {"TFWHEELS_CACHE_DIR": folder}
    made = run(*apptainer_user.command(sys.executable, "-c", IMAGE_MAKER, BASE_IMAGE, env=env), cwd=folder)
    assert made.stdout.startswith("apptainer tfwheels-verify:")
    assert len(list(folder.glob("apptainer/*/images/*/rootfs/usr/bin/patch"))) == 1
    assert run("find", folder, "!", "-uid", folder.stat().st_uid).stdout == ""
    clean = apptainer_user.command(*TFWHEELS, env=env)
    [cache] = tfwheels("clean", "--cache", "images", "--json", program=clean, cwd=folder).json["caches"]
    assert (cache["before"] > 200e6, cache["after"]) == (True, 0)
    assert list(folder.glob("apptainer/*/*/*")) == []
    assert not (apptainer_user.home / ".apptainer/cache").exists()


def test_podman_needs_no_service_and_is_left_with_none(podman_user):
    podman.podman(podman_user, "volume", "rm", "--force", "mine")
    labels = ["--label=tfwheels.owner=service-test", "--label=tfwheels.kind=work"]
    podman.podman(podman_user, "volume", "create", *labels, "mine")
    program = podman_user.command(*TFWHEELS, env={"TFWHEELS_DOCKER_PREFIX": "service-test"})
    tfwheels("clean", "--cache", "work", program=program, cwd=podman_user.home)
    volumes = json.loads(podman.podman(podman_user, "volume", "ls", "--format=json").stdout)
    assert "mine" not in [volume["Name"] for volume in volumes]
    eventually(lambda: not processes_with(f"{podman_user.home}/run/tfwheels-podman-"))


def test_podman_without_subordinate_ids_is_refused_with_the_way_out():
    with podman.podman_user("noids", subordinate_ids=False) as user:
        words = ["clean", "--cache", "work", "--engine", "podman"]
        done = tfwheels(*words, program=user.command(*TFWHEELS), cwd=user.home, expect=3)
    assert "/etc/subuid" in done.err
    assert "--engine apptainer" in done.err
