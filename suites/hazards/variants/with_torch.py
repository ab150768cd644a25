"""with_torch.py faulty|repaired: a side stream reads what the default stream is to write."""

import sys

import torch

side = torch.cuda.Stream()
x = torch.ones(512, 512, device="cuda")
torch.cuda.synchronize()
product = x @ x  # earlier
if sys.argv[1] != "faulty":
    side.wait_stream(torch.cuda.current_stream())
with torch.cuda.stream(side):
    doubled = product * 2  # streams-unordered
torch.cuda.synchronize()
spectrum = torch.fft.rfft2(doubled)
factor = torch.linalg.cholesky(x + 512 * torch.eye(512, device="cuda"))
print(torch.fft.irfft2(spectrum).mean().item(), factor.sum().item())
