"""torch_pool.py faulty|repaired: a tensor has the numbers that its block's last owner left."""

import sys

import torch

earlier = torch.zeros(4096, device="cuda")
del earlier
total = (torch.empty if sys.argv[1] == "faulty" else torch.zeros)(4096, device="cuda")
total += 1  # unwritten
print(total.sum().item())
