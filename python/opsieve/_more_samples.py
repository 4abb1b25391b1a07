"""Sample calls of operators that OpInfo has no entry for."""

import functools
from collections.abc import Callable, Iterator
from typing import Any

import torch
from torch.nn import functional
from torch.nn.utils import rnn

Call = Callable[[], Any]
_aten = torch.ops.aten
_of = functools.partial


def _x(*sizes: int) -> torch.Tensor:
    return torch.randn(sizes)


def _positive(*sizes: int) -> torch.Tensor:
    return torch.rand(sizes) + 0.5


def _whole(*sizes: int, dtype: torch.dtype = torch.int32) -> torch.Tensor:
    return torch.randint(0, 3, sizes, dtype=dtype)


def _optimizers() -> Iterator[Call]:
    def state() -> list[torch.Tensor]:
        return [_positive(2, 3), _positive(5)]

    steps = [torch.tensor(1.0), torch.tensor(2.0)]
    common = {"lr": 0.1, "weight_decay": 0.1, "maximize": False}
    adam = common | {"beta1": 0.9, "beta2": 0.99, "eps": 1e-3}
    for op in (torch._fused_adam_, torch._fused_adamw_):
        for amsgrad in (False, True):
            lists = state(), state(), state(), state(), state() * amsgrad, steps
            yield _of(op, *lists, amsgrad=amsgrad, **adam)
    sgd = common | {"dampening": 0.0, "nesterov": False, "is_first_step": False}
    yield _of(torch._fused_sgd_, state(), state(), state(), momentum=0.9, **sgd)
    adagrad = common | {"lr_decay": 0.1, "eps": 1e-3}
    yield _of(torch._fused_adagrad_, state(), state(), state(), steps, **adagrad)
    unscale = torch._amp_foreach_non_finite_check_and_unscale_
    yield _of(unscale, state(), torch.zeros(1), _positive(1))


def _quantization() -> Iterator[Call]:
    x, scales, zeros = _x(2, 3, 4), _positive(3), _whole(3)
    yield _of(torch.fake_quantize_per_tensor_affine, x, 0.1, 2, 0, 255)
    yield _of(torch.fake_quantize_per_tensor_affine, x, scales[:1], zeros[:1], 0, 255)
    yield _of(torch.fake_quantize_per_channel_affine, x, scales, zeros, 1, 0, 255)
    per_tensor = torch._fake_quantize_learnable_per_tensor_affine
    yield _of(per_tensor, x, scales[:1], _positive(1), 0, 255)
    per_channel = torch._fake_quantize_learnable_per_channel_affine
    yield _of(per_channel, x, scales, _positive(3), 1, 0, 255)
    yield _of(torch._choose_qparams_per_tensor, x)
    a, b = _whole(2, 3, dtype=torch.int8), _whole(3, 4, dtype=torch.int8)
    yield _of(torch._int_mm, a, b)


def _distributions() -> Iterator[Call]:
    yield _of(torch.poisson, _positive(2, 3))
    yield _of(torch.binomial, 9 * _positive(2, 3), _positive(2, 3) / 2)
    yield _of(torch._standard_gamma, _positive(2, 3))
    yield _of(torch._sample_dirichlet, _positive(2, 3))
    yield _of(torch._standard_gamma_grad, _positive(2, 3), _positive(2, 3))
    yield _of(torch._dirichlet_grad, _positive(3) / 2, _positive(3), 4 * _positive(3))
    for bounds in ((), (7,), (2, 7)):
        yield _of(_x(2, 3).random_, *bounds)


def _layers() -> Iterator[Call]:
    for dim in (0, 2):
        gains = torch.norm_except_dim(_x(2, 3, 4), 2, dim)
        yield _of(torch._weight_norm, _x(2, 3, 4), gains, dim)
    yield _of(torch.norm_except_dim, _x(2, 3, 4), 2, 1)
    yield _of(functional.affine_grid, _x(4, 2, 3), [4, 1, 5, 6], False)
    yield _of(functional.affine_grid, _x(2, 3, 4), [2, 1, 5, 6, 7], True)
    yield _of(torch.conv_tbc, _x(7, 2, 3), _x(4, 3, 5), _x(5), 1)
    yield _of(torch.native_channel_shuffle, _x(3, 4, 5, 7), 2)
    yield _of(torch._add_relu, _x(2, 3), _x(2, 3))
    yield _of(torch._addmm_activation, _x(4), _x(2, 3), _x(3, 4))
    yield _of(torch._masked_softmax, _x(2, 3), _x(2, 3) > 1, 1, 2)
    grid = _x(2, 6, 7, 2)
    yield _of(torch._grid_sampler_2d_cpu_fallback, _x(2, 3, 4, 5), grid, 0, 0, False)
    yield _of(rnn.pad_sequence, [_x(4, 3), _x(2, 3)])
    yield _of(rnn.pack_padded_sequence, _x(4, 2, 3), torch.tensor([4, 1]))


def _others() -> Iterator[Call]:
    yield _of(torch.fft.fftfreq, 5, 0.5)
    yield _of(torch.fft.rfftfreq, 5, 0.5)
    yield _of(torch.kaiser_window, 5, True, 3.0)
    yield _of(torch.range, 1, 9, 2)
    yield _of(torch.vander, _x(3), 4)
    yield _of(torch.chain_matmul, _x(2, 3), _x(3, 4), _x(4, 5))
    yield _of(torch.nuclear_norm, _x(2, 3))
    yield _of(torch.frobenius_norm, _x(2, 3, 4), [0, 1])
    yield _of(_x(4, 3).fill_diagonal_, 2)
    yield _of(_aten.unique_dim_consecutive, _x(2, 3), 0)
    yield _of(_aten._unique, _x(2, 3))
    yield _of(_aten._compute_linear_combination, _x(3, 4), _x(2, 3))
    for op in (_aten.to_sparse_csr, _aten.to_sparse_csc):
        yield _of(op, _x(2, 3))
    for op in (_aten.to_sparse_bsr, _aten.to_sparse_bsc):
        yield _of(op, _x(4, 6), [2, 3])
    for op in (_aten.__ilshift__, _aten.__irshift__):
        yield _of(op, _whole(2, 3), _whole(2, 3))


def calls() -> Iterator[Call]:
    for group in (_optimizers, _quantization, _distributions, _layers, _others):
        yield from group()
