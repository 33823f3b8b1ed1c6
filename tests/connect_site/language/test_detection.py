import subprocess
import sys

import pytest

from connect_site.language.detection import language_of


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Kann ich die Lampe auch im Bad aufhängen?", "de"),
        ("Est-ce que le canapé est livré monté ?", "fr"),
        ("¿Hacen envíos a las islas?", "es"),
        ("Vorrei sapere se la tenda è impermeabile.", "it"),
        ("Hoe lang duurt het voordat mijn bestelling er is?", "nl"),
        ("Olá, vocês entregam aos domingos? Obrigada.", "pt"),
        ("Czy mogę zapłacić przy odbiorze?", "pl"),
        ("Здравствуйте, сколько стоит доставка в другой город?", "ru"),
        ("この商品は返品できますか。", "ja"),
        (
            "Guten Tag, ich bekomme die Meldung 'access denied' und weiß nicht, wie ich mich anmelden soll.",
            "de",
        ),
    ],
)
def test_a_sentence_is_enough_to_tell_its_language(text, language):
    assert language_of(text) == language


@pytest.mark.parametrize(
    "text",
    [
        "",
        "12345 !!",
        "ok",
        "dimensions?",
        "Bluetooth pairing fails",
        "Café latte machine descaler",
        "Do you ship to Los Angeles or El Paso?",
        "Delivery to São Paulo? José Muñoz",
        "nginx 502 upstream timeout /var/log/nginx/error.log",
        "java.lang.IllegalStateException at org.acme.Pool.take(Pool.java:88)",
    ],
)
def test_short_or_technical_english_stays_english(text):
    assert language_of(text) == "en"


def test_plain_english_does_not_load_the_statistical_model():
    script = (
        "import sys; from connect_site.language.detection import language_of;"
        "language_of('When are you open?'); sys.exit('py3langid' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
