"""The choice of device, with torch patched to act as on machines with a card."""

import warnings

import pytest
import torch

from corpuslens_analyses.errors import UserError
from corpuslens_analyses.models import device
from corpuslens_analyses.models.device import check_device, hardware

OLD_DRIVER = "The NVIDIA driver on your system is too old (found version 11040)."
OLD_CARD = "CUDA error: no kernel image is available for execution on the device"


@pytest.fixture
def install_card(monkeypatch):
    def install(fault=None, capability=(8, 0)):
        ones = torch.ones

        def is_available():
            if fault == OLD_DRIVER:
                warnings.warn(fault, stacklevel=1)
            return fault != OLD_DRIVER

        def on_the_card(size, device):
            if fault and device.startswith("cuda"):
                raise RuntimeError(f"{fault}\nMore advice.")
            return ones(size)

        monkeypatch.setattr(torch, "ones", on_the_card)
        monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
        monkeypatch.setattr(torch.cuda, "is_available", is_available)
        monkeypatch.setattr(torch.cuda, "get_device_capability", lambda device: capability)
        monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)

    device._fault.cache_clear()
    yield install
    device._fault.cache_clear()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("fault", [OLD_DRIVER, OLD_CARD])
def test_a_card_that_cannot_run_is_passed_over_or_named(install_card, fault):
    install_card(fault)
    assert hardware("auto").device.type == "cpu"
    with pytest.raises(UserError) as refusal:
        check_device("cuda", here=True)
    assert fault in str(refusal.value)
    assert "--device cpu" in str(refusal.value)


@pytest.mark.parametrize(
    ("capability", "dtype"), [((7, 5), torch.float32), ((8, 0), torch.bfloat16)]
)
def test_a_working_card_is_chosen(install_card, capability, dtype):
    install_card(capability=capability)
    assert hardware("auto") == (torch.device("cuda:0"), dtype)


@pytest.mark.parametrize(
    ("native", "allowed", "dtype"),
    [
        (False, "AVX512", torch.float32),
        (True, "AVX2", torch.float32),
        (True, "AVX512", torch.bfloat16),
    ],
)
def test_a_processor_uses_bfloat16_only_if_it_has_it(monkeypatch, native, allowed, dtype):
    monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: allowed)
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": native})
    assert hardware("cpu").dtype == dtype
