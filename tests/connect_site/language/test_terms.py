from connect_site.language.terms import content_words, terms, words


def test_forms_of_one_word_give_one_term():
    assert terms("Can I return the paddles?") == terms("returning a paddle") == ["return", "paddl"]


def test_a_figure_parts_from_its_unit_but_a_code_stays_whole():
    assert words("E42 at 1,200.5kg") == ["e42", "at", "1,200.5", "kg"]


def test_contractions_and_possessives_leave_no_scraps():
    assert content_words("I’d say Zoë’s kayak doesn't leak") == ["say", "zoë", "kayak", "leak"]
