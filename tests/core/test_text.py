import pytest

from evolab.core.errors import InputError
from evolab.core.text import printable, read_text, spreadsheet_safe

TEXT = 'description = "Zoë’s café, São João"\nruns = 3\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_files_read_alike_however_they_were_saved(tmp_path, encoding, line_end):
    (path := tmp_path / "file").write_bytes(TEXT.replace("\n", line_end).encode(encoding))
    assert read_text(path, 1) == TEXT


def test_a_short_foreign_name_in_a_long_file_is_kept(tmp_path):
    text = '[Black "蜂澜竿缔"]\n' + "Tournament games of the year, with their moves.\n" * 40
    (path := tmp_path / "file").write_bytes(text.encode())
    assert read_text(path, 1) == text


def test_a_file_over_the_limit_is_refused(tmp_path):
    (path := tmp_path / "file").write_bytes(b"x" * 1_000_001)
    with pytest.raises(InputError, match="limit of 1 MB"):
        read_text(path, 1)


def test_escape_codes_are_spelt_out():
    assert printable("a\x1b[31m\x9bé\n") == "a\\x1b[31m\\x9bé\n"


@pytest.mark.parametrize("cell", ["=1+1", "+1", "-1", "@A1", " =1"])
def test_formulas_stay_text(cell):
    assert spreadsheet_safe(cell) == f"'{cell}"
