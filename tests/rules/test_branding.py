import pytest

from kahvehane.config.settings import BadSetting, Settings
from kahvehane_gateway.http.branding import Branding, tinted

TERMS = (
    "# Kullanım koşulları\n\nÇay içilir, şaka yapılır; hile yapan dışarı çıkarılır.\n\n- Saygı\n- Doğruluk\n"
)


def html_of(path):
    return Branding(Settings(terms_file=str(path))).documents["terms"]["tr"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1254"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_document_reads_the_same_however_it_was_saved(tmp_path, encoding, newline):
    (tmp_path / "terms.md").write_text(TERMS, encoding, newline=newline)

    assert html_of(tmp_path / "terms.md") == (
        "<h1>Kullanım koşulları</h1>\n<p>Çay içilir, şaka yapılır; hile yapan dışarı çıkarılır.</p>\n"
        "<ul>\n<li>Saygı</li>\n<li>Doğruluk</li>\n</ul>\n"
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "No such file"), (b"", "from 1 to"), (b"x" * 200_001, "from 1 to")],
    ids=["missing", "empty", "large"],
)
def test_a_file_that_cannot_be_used_is_named(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "terms.md").write_bytes(content)

    with pytest.raises(BadSetting, match=f"terms.md, which terms_file names.*{cause}"):
        html_of(tmp_path / "terms.md")


def contrast_with_cream(colour):
    def luminance(text):
        linear = [((part / 255 + 0.055) / 1.055) ** 2.4 for part in bytes.fromhex(text[1:])]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    return (luminance("#f6ecd6") + 0.05) / (luminance(colour) + 0.05)


@pytest.mark.parametrize("colour", ["#ffff00", "#ffffff", "#000000", "#0000ff", "#8b1e3f"])
def test_any_colour_leaves_the_text_as_easy_to_read(colour):
    assert contrast_with_cream(tinted("#245444", colour)) == pytest.approx(
        contrast_with_cream("#245444"), rel=0.03
    )


def test_the_background_takes_the_colours_hue():
    red, green, blue = bytes.fromhex(tinted("#245444", "#0000ff")[1:])

    assert blue > 2 * red == 2 * green


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1254"])
def test_a_header_and_a_style_read_the_same_however_they_were_saved(tmp_path, encoding):
    header = '<nav>\n<a href="/">Şehir portalı</a>\n</nav>\n'
    style = 'nav::after {\n  content: "ığ";\n}\n'
    (tmp_path / "header.html").write_text(header, encoding, newline="\r\n")
    (tmp_path / "style.css").write_text(style, encoding, newline="\r\n")

    site = Branding(
        Settings(header_file=str(tmp_path / "header.html"), style_file=str(tmp_path / "style.css"))
    )

    assert (site.header["tr"], site.style) == (header, style)
