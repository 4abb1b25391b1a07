"""With align_to_window, stft pads too little if n_fft - win_length is odd."""

import torch

signal, window = torch.ones(3), torch.ones(2)
torch.stft(
    signal, 3, 1, 2, window, center=False, return_complex=True, align_to_window=True
)
