import pytest

from mail.reading.html import render


@pytest.mark.parametrize(
    "hidden",
    [
        '<div style="DISPLAY: none !important"><b style="display:block">secret</b></div>',
        '<span style="visibility:hidden">secret</span>',
        '<span style="font-size:0">secret</span>',
        '<span style="font-size:1px"><i style="font-size:1em">secret</i></span>',
        '<span style="opacity:0">secret</span>',
        '<span style="color:rgb(254, 254, 254)">secret</span>',
        '<span style="color:transparent">secret</span>',
        '<font color="white">secret</font>',
        '<div style="background:#123456"><p style="color:#123456">secret</p></div>',
        '<div style="max-height:0;overflow:hidden">secret</div>',
        '<div style="position:absolute;left:-9999px">secret</div>',
        '<style>/* x */ .a, div .pre {display:none}</style><div><p class="b pre">secret</p></div>',
        '<style>#x {font-size:0}</style><p id="x">secret</p>',
        "<p hidden>secret</p>",
        "<!-- secret --><script>secret</script>",
    ],
)
def test_hidden_text_is_not_read(hidden):
    assert render(f"<p>Hello</p>{hidden}")[0] == "Hello"


@pytest.mark.parametrize(
    "shown",
    [
        '<table bgcolor="#003366"><tr><td style="color:white">Hello</td></tr></table>',
        '<div style="background:url(sea.jpg);color:#fff">Hello</div>',
        '<div style="font-size:0"><p style="font-size:14px">Hello</p></div>',
        '<style>@media (max-width:600px) {.wide {display:none}}</style><p class="wide">Hello</p>',
        "<html><body></body></html>Hello",
        "<div>" * 5000 + "Hello",
    ],
    ids=lambda html: html[:30],
)
def test_text_that_a_person_can_see_is_read(shown):
    assert render(shown)[0] == "Hello"


def test_rows_lists_and_quotes_keep_their_shape():
    html = "<table><tr><td>Size</td><td>M &amp; L</td></tr></table><ol><li>Go</li></ol>"
    html += "<blockquote>Old</blockquote>"
    assert [line for line in render(html)[0].split("\n") if line] == ["Size M & L", "1. Go", "> Old"]


def test_an_empty_page_has_no_text():
    assert render("")[0] == ""
