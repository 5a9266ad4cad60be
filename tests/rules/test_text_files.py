import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from kahvehane.text_files import decode_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1254"])
def test_turkish_reads_the_same_however_it_was_saved(encoding):
    assert decode_text("Şeş beş, İğdır".encode(encoding)) == "Şeş beş, İğdır"


@given(st.text(st.characters(codec="utf-8", exclude_characters="\ufeff")))
@example("kÖm")
def test_utf_8_is_never_taken_for_another_encoding(text):
    assert decode_text(text.encode()) == text
