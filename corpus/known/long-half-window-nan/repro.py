"""Long float16 windows count their positions in float16, which overflows."""

import torch

window = torch.hann_window(70000, dtype=torch.float16)
assert window.isfinite().all(), window
