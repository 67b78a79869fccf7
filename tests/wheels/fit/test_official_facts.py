"""What tensorflow.yaml says about the official wheels, held against the wheels themselves.

They are read as the nightly reads a new release, so this checks that reading too.
"""

from dataclasses import replace

import pytest

from tests.support.machine import official_wheel
from tfwheels.compat.gpus import listed_capabilities
from tfwheels.compat.releases import Trait, default_release, release
from tfwheels.compat.versions import data_file, numbers
from tfwheels.fit.wheel import Support, measured_support, official_facts
from tfwheels.wheels.official import WheelReading, differences, read_release
from tfwheels.wheels.scan import scan_wheel

pytestmark = pytest.mark.slow

IN_CI = ("2.4.0", default_release().latest)  # other tests download these anyway
VERSIONS = [one for entry in data_file("tensorflow") for one in (entry["latest"], *entry.get("patches", ()))]


@pytest.mark.parametrize(
    "version", [one if one in IN_CI else pytest.param(one, marks=pytest.mark.extended) for one in VERSIONS]
)
def test_an_official_wheel_is_as_the_data_says(version):
    facts = release(version)
    path = official_wheel(version, "3.11" if "3.11" in facts.pythons else facts.pythons[-1])
    scan = scan_wheel(path)
    # Since [and-cuda], a wheel must tell both versions with no help from the data.
    inherited = replace(facts, cuda="1.0", cudnn="1.0") if facts.has(Trait.AND_CUDA) else facts
    entry = read_release(path.name, scan, inherited)
    assert differences(entry, facts) == {}
    assert WheelReading(pythons=facts.pythons, **entry).model_dump(exclude={"pythons"}) == entry
    assert numbers(scan.floor("GLIBC"))[:2] <= numbers(facts.glibc)

    for gpu in listed_capabilities():
        said, measured = official_facts(version).support(gpu), measured_support(scan.device_code, gpu)
        # In 2.3, NCCL's fatbin cannot be told from the others. No cuDNN 7 serves these GPUs anyway.
        if not (facts.minor == "2.3" and said is Support.PTX):
            assert said == measured, gpu
