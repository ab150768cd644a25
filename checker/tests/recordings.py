"""For tests that give a GPU's recordings to the command's own modules."""

import tarfile
from pathlib import Path
from unittest import mock

from checking import HERE, ROOT, CheckTest
from shakedown.check import disassembly
from shakedown.node import sanitizer_api


class RecordedTest(CheckTest):
    def setUp(self):
        super().setUp()
        if sanitizer_api.disassembler(ROOT) is None:
            self.skipTest("this needs nvdisasm")
        home = mock.patch.object(disassembly, "home", return_value=ROOT)
        home.start()
        self.addCleanup(home.stop)

    def unpack(self, archive_name, run):
        folder = self.folder / run
        folder.mkdir(exist_ok=True)
        with tarfile.open(HERE / archive_name) as archive:
            for member in archive:
                path = Path(member.name)
                if member.isfile() and path.parent.name == run:
                    (folder / path.name).write_bytes(archive.extractfile(member).read())
        self.assertTrue(any(folder.iterdir()), f"{run} is not recorded")
        return folder
