"""AdamW with warm-up and clipping, for a network that computes in another precision."""

from torch import nn
from torch.nn.utils import parameters_to_vector, vector_to_parameters
from torch.optim.adamw import adamw

from corpuslens_analyses.models.device import Hardware

_HEAD_RATE = 1e-3
_WARM_UP = 0.1
_LONGEST_GRADIENT = 1.0


class Optimiser:
    """It updates the weights in float32, and the network gets a copy in the device's type.

    All weights lie in one vector, so a step is a few long operations. torch's optimiser classes
    are not used, because they import its compiler, which takes two seconds.
    """

    def __init__(self, network: nn.Module, on: Hardware, rate: float, steps: int) -> None:
        self._exact = parameters_to_vector(network.parameters()).detach().to(on.device)
        self._working = self._exact.to(on.dtype)
        self._parameters = list(network.to(on.device, on.dtype).parameters())
        vector_to_parameters(self._working, self._parameters)
        self._gradient, self._mean, self._variance = self._exact.new_zeros(3, len(self._exact))
        self._slots = self._gradient.split([one.numel() for one in self._parameters])
        # The head's weights come last.
        head = -sum(one.numel() for one in network.get_submodule("head").parameters())
        self._rates = [(slice(head), rate), (slice(head, None), _HEAD_RATE)]
        self._steps, self._taken = steps, 0

    def step(self) -> None:
        for slot, parameter in zip(self._slots, self._parameters, strict=True):
            if parameter.grad is not None:
                slot.copy_(parameter.grad.flatten())
        length = self._gradient.dot(self._gradient).sqrt()
        if length > _LONGEST_GRADIENT:
            self._gradient *= _LONGEST_GRADIENT / length
        for part, rate in self._rates:
            tensors = self._exact, self._gradient, self._mean, self._variance
            weights, gradient, mean, variance = ([one[part]] for one in tensors)
            taken = [self._exact.new_tensor(self._taken)]
            adamw(
                weights, gradient, mean, variance, [], taken,
                lr=rate * self._share_of_the_peak(), beta1=0.9, beta2=0.999, eps=1e-8,
                weight_decay=0.01, fused=True, amsgrad=False, maximize=False,
            )  # fmt: skip
        self._working.copy_(self._exact)
        self._taken += 1

    def _share_of_the_peak(self) -> float:
        rising = max(1.0, _WARM_UP * self._steps)
        falling = max(1, self._steps - rising)
        return min((self._taken + 1) / rising, (self._steps - self._taken) / falling)
