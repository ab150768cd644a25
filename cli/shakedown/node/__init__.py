"""What this node has: GPUs, tools, and what a program's file tells."""
