import json
from typing import NamedTuple

import pytest

from evolab.cli.main import main


class Finished(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


def run(arguments, capsys):
    capsys.readouterr()
    with pytest.raises(SystemExit) as stopped:
        main([str(argument) for argument in arguments])
    return Finished(stopped.value.code, *capsys.readouterr())
