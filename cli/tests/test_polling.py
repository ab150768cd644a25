"""A loop that waits for another thread is told from one that counts, wherever its counter is."""

import platform
import subprocess
import unittest

from shakedown.check.machine_code import Module
from shakedown.check.polling import polling_loops
from support import CommandTest

# Two branches each save the counter, use its register, and meet where it is loaded again.
SPILLED_IN_BRANCHES = """
1:  test %esi, %esi
    je 2f
    mov %rbx, 8(%rsp)
    mov (%rdi), %rbx
    jmp 3f
2:  mov %rbx, 8(%rsp)
    mov 8(%rdi), %rbx
3:  mov 8(%rsp), %rbx
    inc %rbx
    cmp $100, %rbx
    jne 1b
"""
LOADED_PAST_AN_ARGUMENT = """
1:  mov %rbx, 8(%rsp)
    mov (%rdi), %rbx
    push %rbx
    mov 16(%rsp), %rbx
    add $8, %rsp
    dec %rbx
    jne 1b
"""
FLAG_IN_ONE_BRANCH = """
1:  test %esi, %esi
    je 2f
    mov (%rdi), %eax
2:  test %eax, %eax
    je 1b
"""


@unittest.skipUnless(platform.machine() == "x86_64", "the checker reads only x86-64")
class Polling(CommandTest):
    def polls(self, loop):
        source = self.folder / "loop.s"
        source.write_text(f"loop:\n.cfi_startproc\n{loop}ret\n.cfi_endproc\n")
        library = self.folder / "loop.so"
        subprocess.run(["as", source, "-o", source.with_suffix(".o")], check=True)
        link = ["ld", "-shared", "--eh-frame-hdr", "-Ttext=0x10000", "-o", library]
        subprocess.run([*link, source.with_suffix(".o")], check=True)
        return bool(polling_loops(Module(str(library)).function(0x10000), lambda _: None))

    def test_a_counter_that_branches_spill(self):
        self.assertFalse(self.polls(SPILLED_IN_BRANCHES))

    def test_a_counter_that_is_loaded_among_a_calls_arguments(self):
        self.assertFalse(self.polls(LOADED_PAST_AN_ARGUMENT))

    def test_a_flag_that_only_one_branch_loads(self):
        self.assertTrue(self.polls(FLAG_IN_ONE_BRANCH))
