import tempfile
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings

from tests.support.binaries import damage, fatbin, library, ptx, sass
from tests.support.cli import tfwheels
from tests.support.wheels import FRAMEWORK, KERNELS, members_of, raw_wheel, repacked, write_zip
from tfwheels.errors import InputError, MachineError
from tfwheels.wheels.scan import scan_wheel

with tempfile.TemporaryDirectory() as folder:
    WHEEL = raw_wheel(folder, sass=[60, 70]).read_bytes()
LIBRARY = library([fatbin(sass(60, size=40), ptx(90))], rodata=[fatbin(sass(60, size=40), sass(70, size=40))])


@pytest.mark.parametrize(
    ("cc", "kept"),
    [("6.1", ["sm_60"]), ("8.6", ["sm_80"]), ("8.9", ["sm_89"]), ("6.0,6.1,7.5", ["sm_60", "sm_70"])],
)
def test_only_the_code_that_runs_natively_stays(tmp_path, cc, kept):
    raw = raw_wheel(tmp_path)
    wheel = repacked(raw, cc)
    before, after = members_of(raw), members_of(wheel.path)
    assert len(after[KERNELS]) == len(before[KERNELS])
    assert after[KERNELS].count(fatbin(*(sass(int(name[3:])) for name in kept))) == 2
    assert sass(90) not in after[KERNELS] + after[FRAMEWORK]
    assert scan_wheel(wheel.path).build_info.capabilities == kept
    assert wheel.path.name.endswith(".repack-cp312-cp312-manylinux_2_27_x86_64.whl")
    assert (wheel.record.gpu_code.ptx, wheel.record.limits) == ([], [])


def test_kept_ptx_is_mended(tmp_path):
    kernels = library(rodata=[fatbin(sass(80), sass(90), ptx(90, target="90a"))])
    wheel = repacked(raw_wheel(tmp_path, files={KERNELS: kernels}), "9.0", ptx="9.0")
    code = scan_wheel(wheel.path).device_code
    assert [str(target) for target in (*code.architectures("sass"), *code.architectures("ptx"))] == [
        "90",
        "90",
    ]
    assert wheel.record.made_with["ptx_mended"] == 1


def test_fatbins_that_are_alike_are_each_counted_and_rewritten(tmp_path):
    alike = [fatbin(sass(90, name=name), ptx(90, target="90a", name=name)) for name in "abc"]
    raw = raw_wheel(tmp_path, files={KERNELS: library(rodata=alike)})
    wheel = repacked(raw, "9.0", ptx="9.0")
    assert wheel.record.made_with["ptx_mended"] == 3
    assert [str(target) for target in scan_wheel(wheel.path).device_code.architectures("ptx")] == ["90"]
    with pytest.raises(InputError, match="3 of this wheel's 4 fatbins have no code"):
        repacked(raw, "6.1")


def test_link_time_code_is_slimmed_only_where_it_is_native(tmp_path):
    kernels = library([fatbin(sass(60))], link_time=[fatbin(ptx(90)), fatbin(sass(60), sass(70), ptx(80))])
    after = members_of(repacked(raw_wheel(tmp_path, files={KERNELS: kernels}), "6.1").path)[KERNELS]
    assert fatbin(ptx(90)) + fatbin(sass(60)) + bytes(8) in after


def test_the_same_input_gives_the_same_bytes(tmp_path):
    assert len({repacked(raw_wheel(tmp_path / name), "6.1").record.sha256 for name in "ab"}) == 1


@pytest.mark.parametrize(
    "name", ["{} (1).whl", "{}(2).whl", "{}.1.whl", "{} - Copy.whl", "tensorflow (1).whl"]
)
def test_a_renamed_file_keeps_its_platform(tmp_path, name):
    raw = raw_wheel(tmp_path)
    renamed = raw.rename(tmp_path / name.format(raw.stem))
    assert repacked(renamed, "6.1").path.name.endswith("-manylinux_2_27_x86_64.whl")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"sass": [70]}, "3 of this wheel's 3 fatbins have no code and no PTX for 6.1"),
        ({"files": {KERNELS: library(rodata=[fatbin(sass(70))])}}, "1 of this wheel's 2 fatbins"),
        ({"sass": [], "ptx": []}, "holds no GPU code"),
        (
            {"files": {KERNELS: library([fatbin(sass(60)[:64] + bytes(len(sass(60)) - 64), sass(70))])}},
            "damaged",
        ),
        ({"python": "3.10"}, "not Python 3.12"),
        ({"tf": "2.21.0rc1"}, "not 2.21.0"),
        ({"cuda": "11.8"}, "compiled with CUDA 11.8, not 12.5"),
    ],
)
def test_a_wheel_that_cannot_serve_is_refused(tmp_path, options, cause):
    with pytest.raises(InputError, match=cause):
        repacked(raw_wheel(tmp_path, **options), "6.1")
    assert not list(tmp_path.glob("dist/*"))


def test_without_an_index_ptxas_is_what_the_machine_lacks(tmp_path):
    with pytest.raises(MachineError, match=r"pip could not download nvidia-cuda-nvcc-cu12==12\.8\.93"):
        repacked(raw_wheel(tmp_path), "12.0")


def test_a_damaged_member_is_named_before_anything_is_compiled(tmp_path):
    raw = raw_wheel(tmp_path, files={"tensorflow/words.py": b"word = 1\n" * 50})
    with zipfile.ZipFile(raw) as archive:
        crc = archive.getinfo("tensorflow/words.py").CRC.to_bytes(4, "little")
    raw.write_bytes(raw.read_bytes().replace(crc, bytes(4)))
    with pytest.raises(InputError, match=r"words\.py does not match its CRC"):
        repacked(raw, "12.0")


def test_the_official_wheel_comes_through_pip_once_and_is_never_one_of_ours(tmp_path):
    house = tmp_path / "house"
    official = raw_wheel(house)
    raw_wheel(house, "2.21.0+cu125.cudnn93.sm75.repack", sass=[70])
    build = ("build", "--tf", "2.21.0", "--python", "3.12", "--method", "repack", "--cc")
    assert "--from-wheel" in tfwheels(*build, "6.1", expect=None).err
    assert official.name in tfwheels(*build, "6.1", env={"PIP_FIND_LINKS": house}).err
    assert "Downloading" not in tfwheels(*build, "7.5").err


def test_a_download_that_proves_damaged_leaves_the_cache(tmp_path):
    official = raw_wheel(tmp_path / "house")
    write_zip(official, {**members_of(official), "tensorflow/__init__.py": b"changed"})
    build = ("build", "--tf", "2.21.0", "--python", "3.12", "--method", "repack", "--cc", "6.1")
    assert (
        "removed from the cache" in tfwheels(*build, env={"PIP_FIND_LINKS": official.parent}, expect=None).err
    )
    assert not list(tmp_path.glob(".cache/wheels/*/*.whl"))


def test_a_wheel_that_was_checked_before_gives_the_same_bytes(tmp_path):
    raw = raw_wheel(tmp_path / "house")
    build = ("build", "--cc", "6.1", "--method", "repack", "--from-wheel", raw, "--force", "--json")
    first, second = (tfwheels(*build).json["cells"][0]["sha256"] for _ in range(2))
    assert list(tmp_path.glob(".cache/wheels/checked-*"))
    assert first == second
    write_zip(raw, {**members_of(raw), "tensorflow/__init__.py": b"changed"})
    assert "does not match its hash" in tfwheels(*build, expect=2).err


def refuses_or_makes_a_sound_wheel(raw):
    try:
        wheel = repacked(raw, "6.1")
    except InputError:
        assert not list(raw.parent.glob("dist/*"))
        return None
    scan = scan_wheel(wheel.path, hashes=True)
    assert not scan.record_faults.sentences()
    assert wheel.record.gpu_code.coverage == {"6.1": "native"}
    assert zipfile.ZipFile(wheel.path).testzip() is None
    return wheel


@settings(max_examples=300)
@given(damage(WHEEL, [range(len(WHEEL)), range(WHEEL.index(b"PK\x01\x02"), len(WHEEL))]))
def test_a_damaged_zip_is_refused_or_loses_nothing(content):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in.whl").write_bytes(content)
        if wheel := refuses_or_makes_a_sound_wheel(Path(folder, "in.whl")):
            assert wheel.record.gpu_code.fatbins == 3
            assert len(members_of(wheel.path)) == 8


@settings(max_examples=200)
@given(damage(LIBRARY))
def test_a_damaged_library_is_refused_or_gives_a_sound_wheel(content):
    with tempfile.TemporaryDirectory() as folder:
        refuses_or_makes_a_sound_wheel(raw_wheel(folder, files={KERNELS: content}))
