"""Lists of names, as people copy them."""

import pytest

from kahvehane_gateway.features.tournaments.name_lists import read_names
from tests.support.pure_table import refused

THREE = ["Şükrü Öz", "Ayşe Nur Çelik", "İlker Işık"]


@pytest.mark.parametrize(
    "pasted",
    [
        "Şükrü Öz\nAyşe Nur Çelik\nİlker Işık",
        "\ufeff Şükrü\u00a0Öz \r\n\r\nAyşe  Nur Çelik\r\nİlker Işık\r\n\r\n",
        "Şükrü Öz, Ayşe Nur Çelik, İlker Işık",
        "Şükrü Öz,\nAyşe Nur Çelik,\nİlker Işık",
        "1. Şükrü Öz\n2) Ayşe Nur Çelik\n3-İlker Işık\n4.\n5.",
        "Şükrü Öz\n2. Ayşe Nur Çelik\n3 İlker Işık",
        "Bu akşam gelenler:\n- Şükrü Öz\n• Ayşe Nur Çelik\n* İlker Işık",
        "*Cuma turnuvası* 🎲\nSaat 20.00\n\n1.\u2060 \u2060Şükrü Öz ✅\n2️⃣ Ayşe Nur Çelik 👍🏽\nİlker Işık",
        "@Şükrü Öz\n@Ayşe Nur Çelik\n@İlker Işık",
        "Şükrü Öz 0532 123 45 67\nAyşe Nur Çelik - +90 (533) 1234567\nİlker Işık",
        "1\tŞükrü Öz\t0532 123 45 67\n2\tAyşe Nur Çelik\tayse@example.com\n3\tİlker Işık\t\n\t\t",
        "1\tŞükrü\tÖz\n2\tAyşe Nur\tÇelik\n3\tİlker\tIşık",
        "Liste\nNo\tADI SOYADI\tİl\n1\tŞükrü Öz\tVan\n2\tAyşe Nur Çelik\tMuş\n3\tİlker Işık\t\nToplam\t3",
        'Soyad;Ad;Ödedi\nÖz;Şükrü;evet\nÇelik;"Ayşe Nur";hayır\nIşık;İlker;evet',
        "İSİM\nŞükrü Öz\nAyşe Nur Çelik\nİlker Işık",
    ],
)
def test_a_list_reads_the_same_however_it_was_copied(pasted):
    assert read_names(pasted, 1).sides == [(name,) for name in THREE]


@pytest.mark.parametrize("name", ["Ali", "Oyuncu 1", "Ad", "Ali (küçük)", "O'Neil-Kaya", "Ali Y.", "=Ali"])
def test_one_name_is_taken_as_it_is(name):
    assert read_names(name, 1).sides == [(name,)]


@pytest.mark.parametrize(
    "pasted",
    [
        "1. Ayşe & Can\n2. Ali Rıza ve Elif",
        "Ayşe - Can\nAli Rıza/Elif",
        "Ayşe\tCan\nAli Rıza\tElif",
        "Oyuncu 1\tOyuncu 2\nAyşe\tCan\nAli Rıza\tElif",
        "Ayşe + Can, Ali Rıza + Elif",
    ],
)
def test_pairs_are_read_a_line_each(pasted):
    assert read_names(pasted, 2).sides == [("Ayşe", "Can"), ("Ali Rıza", "Elif")]


@pytest.mark.parametrize(
    ("pasted", "size", "line"),
    [
        ("Ali\nVeli, Can", 1, "Veli, Can"),
        ("Ali Kaya\tVeli Öz\nCan Su\tElif Ay", 1, "Ali Kaya Veli Öz"),
        ("Ayşe & Can\nElif", 2, "Elif"),
        ("Ali\n[31.12.2026 21:14] Hasan: ben de varım", 1, "[31.12.2026 21:14] Hasan: ben de varım"),
        ("Ali\nVeli\nCan\nElif\nAd\tSoyad\nGül\tAy", 1, "Ad Soyad"),
    ],
)
def test_a_line_that_could_lose_a_name_is_refused_and_named(pasted, size, line):
    with refused("unclear_list") as caught:
        read_names(pasted, size)

    assert caught.value.facts["line"] == line


@pytest.mark.parametrize("pasted", ["1.\n2.\n0532 123 45 67", "No\tAd Soyad\tTelefon"])
def test_a_list_with_no_name_is_refused(pasted):
    with refused("name_empty"):
        read_names(pasted, 1)


def test_every_line_with_words_that_gave_no_name_is_reported():
    read = read_names("Ali Kaya\nAd\tSoyad\nGül\tAy\n\n7\nToplam\t1", 1)

    assert read == ([("Gül Ay",)], ["Ali Kaya", "Ad Soyad", "Toplam 1"])
