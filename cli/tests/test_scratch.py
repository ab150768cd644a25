"""What becomes of the temporary folders of a command that is killed."""

import contextlib
import os

from support import HUNTED, CommandTest

COMMANDS = (
    ("check", "--", "waits"),
    ("hunt", "--check", "-n", 1, "-o", "r", "--", "waits"),
    ("triage", "-n", 1, "--", "waits"),
)


class Scratch(CommandTest):
    def setUp(self):
        super().setUp()
        self.pretend_gpus("")
        (self.folder / "tmp").mkdir()
        self.environment["TMPDIR"] = str(self.folder / "tmp")
        self.script(
            "waits", f"touch started; while [ -f started ]; do sleep 0.02; done; exec '{HUNTED}'"
        )

    def left(self):
        return set(self.folder.rglob(".shakedown-*"))

    @contextlib.contextmanager
    def running(self, *arguments):
        with self.start(*arguments) as command:
            self.wait_until((self.folder / "started").exists)
            try:
                yield command
            finally:
                (self.folder / "started").unlink()
                command.communicate()

    def kill(self, command):
        """Leaves it a zombie, as a parent does that hasn't looked yet."""
        command.kill()
        os.waitid(os.P_PID, command.pid, os.WEXITED | os.WNOWAIT)

    def test_the_next_command_removes_them(self):
        for arguments in COMMANDS:
            with self.subTest(arguments[0]), self.running(*arguments) as command:
                self.kill(command)
                self.assertTrue(self.left())
                self.shakedown(0, "check", "--", HUNTED)
                self.assertEqual(self.left(), set())

    def test_a_running_check_keeps_its_folder(self):
        with self.running("check", "--", "waits") as command:
            [folder] = self.left()
            self.shakedown(0, "check", "--", HUNTED)
            self.assertEqual(self.left(), {folder})
        self.assertEqual(command.returncode, 0)
        self.assertEqual(self.left(), set())

    def test_another_nodes_folder_and_the_users_own_stay(self):
        with self.running("check", "--", "waits") as command:
            self.kill(command)
        [abandoned] = self.left()
        _, node, pid, _ = abandoned.name.split("-")
        elsewhere = abandoned.with_name(abandoned.name.replace(node, "0" * len(node)))
        saved = abandoned.with_name(f"{abandoned.name}.saved")
        link = abandoned.with_name(f".shakedown-{node}-{pid}-12345678")
        for folder in (elsewhere, saved):
            self.write(f"{folder.name}/log", "kept")
        link.symlink_to(saved)

        self.shakedown(0, "check", "--", HUNTED)
        self.assertEqual(self.left(), {elsewhere, saved, link})
        self.assertEqual({(folder / "log").read_text() for folder in self.left()}, {"kept"})
