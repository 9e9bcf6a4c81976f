import unicodedata
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from corpuslens_analyses.text import words
from corpuslens_analyses.text.cleaning import clean, mask, normalise
from corpuslens_analyses.text.columns import to_arrow
from corpuslens_analyses.text.stop_words import stop_words
from corpuslens_analyses.text.terms import terms
from support import make_bench, make_dataset

ADDRESSES = [
    "@secret", "@secret_1:", "＠secret", "@secret.name", "@secret@secret.social", "@\u200bsecret",
    "&#64;secret", "@sécret_secret", "@秘密secret", "u/secret", "/u/secret", "secret@secret.org",
    "secret.name+secret@mail.secret.co.uk", "sécret@secret.de", "http://t.co/secret",
    "HTTPS://SECRET.ORG/secret?a=secret&amp;b=secret#secret", "www.secret.xyz/secret",
    "pic.twitter.com/secret", "bit.ly/secret", "secret.com", "https://secret.social/@secret",
    "https://ar.secret.org/wiki/سر_secret", "ftp://secret:secret@secret.net",
    "@ secret", "@ 1secret_x", "U/secret", "Bit.LY/secret", "secret.de", r"\x40secret",
]  # fmt: skip


def terms_of(texts, **options):
    dataset = make_dataset(["abusive"] * len(texts), text=texts, **options)
    return terms(make_bench(dataset), dataset)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("RT @someone: Go home! #MondayBlues http://t.co/x", "Go home! MondayBlues"),
        ("fish &amp;amp; chips &#128514; this&nothing", "fish & chips 😂 this&nothing"),
        ("ｗｉｄｅ ﬁne cafe\u0301", "wide fine café"),
        ("one\r\ntwo\x0bthree\u00a0 four", "one two three four"),
        ("hid\u200bden so\u00adft", "hidden soft"),
        ("Das gehört zur Art", "Das gehört zur Art"),
        ("awww. meet @ 5, he/she said.So", "awww. meet @ 5, he/she said.So"),
        ("ein Menü/Getränk, tu/vous", "ein Menü/Getränk, tu/vous"),
        ("看这个http://t.cn/abc很好@bob你好", "看这个 很好 你好"),
        ("ทำไม", "ทำไม"),
        (None, ""),
    ],
)
def test_cleaning(text, expected):
    assert clean([text]).tolist() == [expected]


def test_placeholders_are_whole_words_and_capitals_keep_their_case():
    texts = [
        "URL URL a url HURL URLs",
        "a<LF>b<lf>RT c",
        "tag tag_x stag",
        "via bob said",
        "a (.+) b",
    ]
    assert clean(texts, ["URL", "<LF>", "tag*", "via *", "(.+)", ""]).tolist() == [
        "a url HURL URLs", "a b c", "stag", "said", "a b",
    ]  # fmt: skip


@pytest.mark.parametrize("address", ADDRESSES)
@pytest.mark.parametrize("frame", ["{}", "before {} after", "({})", "a\n{}", "نص {}", "RT {}"])
def test_no_address_survives(address, frame):
    text = frame.format(address)
    for left in (clean([text])[0], clean([text], hashtags=False)[0], mask(text)):
        assert "cret" not in left.lower()


def test_mask_says_what_was_there():
    assert mask("@ann see a@b.org, or https://b.org/c &amp; #tag") == (
        "@user see [e-mail], or [link] & #tag"
    )


def test_a_series_keeps_its_index_and_no_texts_give_none():
    texts = pd.Series(["A!", "b"], index=[7, 3])
    assert normalise(clean(texts)).to_dict() == {7: "a", 3: "b"}
    assert normalise(clean([])).empty


def test_normalising_ignores_case_and_punctuation_but_not_emoji():
    assert normalise(["Go, HOME!!", "go home 😀", "😀", "😡"]).tolist() == [
        "go home", "go home 😀", "😀", "😡",
    ]  # fmt: skip
    assert normalise(clean(["a❤️b", "A ❤ b!", "👳🏽 🇩🇪🇸🇪", "?!"])).tolist() == [
        "a ❤ b", "a ❤ b", "👳 🏽 🇩🇪 🇸🇪", "?!",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("damaged", "expected"),
    [
        (r"so \xf0\x9f\x98\x82\nthe end", "so 😂 the end"),
        (r"so \\ud83d\\ude02\\nthe \U0001f602 caf\xe9", "so 😂 the 😂 café"),
        (r"cut \xf0\x9f \ud83d", "cut \ufffd \ufffd"),
        ("itâ€™s Ã¼ber ðŸ˜‚", "it’s über 😂"),
        ("schön, itâ€™s", "schön, it’s"),
        ("it’s über".encode().decode("mac_roman"), "it’s über"),
        ("привет мир".encode().decode("cp1251"), "привет мир"),
        ("سلام عليكم".encode().decode("latin-1"), "سلام عليكم"),
        ("«café» NÃO IRMÃ E você… a\\b", "«café» NÃO IRMÃ E você... a\\b"),
    ],
)
def test_damaged_texts_are_repaired_and_sound_ones_left(damaged, expected):
    assert clean([damaged])[0] == expected


@pytest.mark.parametrize("language", ["tr", "az"])
def test_the_dotless_i_is_a_letter_of_its_own(language):
    found = terms_of(["ILIK SIK", "ILIK SİK", "ılık sık sik"], language=language)
    assert found.words == found.spellings == ["sik", "sık", "ılık"]
    assert normalise(["ILIK İÇİN", "ılık için"], language).nunique() == 1


def test_turkish_stop_words_go_in_capitals_and_english_keeps_its_i():
    assert terms_of(["NASIL İÇİN kedi"], language="tr").words == ["kedi"]
    assert terms_of(["IDIOT idiot"]).words == ["idiot"]


def test_the_english_stop_words_are_the_179_of_nltk():
    assert len(stop_words("en")) == 179
    assert {"ourselves", "shan't", "ain"} <= stop_words("en")


@pytest.mark.parametrize(
    "number",
    ["+1 202 555 0143", "(202) 555-0143", "202-555-0143", "07700 900123", "030/1234567",
     "06 12 34 56 78", "+919876543210", "٠٥٠١٢٣٤٥٦٧"],
)  # fmt: skip
def test_a_quoted_text_has_no_phone_number(number):
    assert mask(f"call {number} now") == "call [phone] now"


def test_a_quoted_text_has_no_domain_but_keeps_years_and_amounts():
    assert mask("see Shop.XYZ or name.it now") == "see [link] or [link] now"
    plain = "In 2020, 6 000 000 people paid 12.50 on 3/4/2019."
    assert mask(plain) == plain


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "The men and women don't agree in 2020", {"men", "women", "agree"}),
        ("de", "Der Mann und die Ausländerin, Straße", {"mann", "ausländerin", "straße"}),
        (
            "pt",
            "As mulheres e os imigrantes não são ladrões",
            {"mulheres", "imigrantes", "ladrões"},
        ),
        ("fr", "L'islam et les femmes", {"islam", "femmes"}),
        ("tr", "İSTANBUL ve kadınlar", {"istanbul", "kadınlar"}),
        ("ko", "그리고 여자 남자 외국인 개", {"여자", "남자", "외국인", "개"}),
        ("hi", "महिलाओं और मुसलमानों को", {"महिलाओं", "मुसलमानों"}),
        ("zh", "我们讨厌这些移民和女人。", {"讨厌", "移民", "女人"}),
        ("ja", "私は女性と移民が嫌いです", {"女性", "移民", "嫌い"}),
        ("th", "ฉันเกลียดผู้หญิงและตำรวจ", {"ฉัน", "เกลียด", "ผู้", "หญิง", "ตำรวจ"}),
        ("ar", "يا أم محمد إلى #حقوق_المرأة", {"أم", "محمد", "حقوق", "المرأة"}),
        ("fa", "زن و کتاب\u200cها", {"زن", "کتاب\u200cها"}),
        ("xx", "the ❤️word 👩\u200d👧other", {"the", "word", "other"}),
    ],
)
def test_each_language_gets_its_words(language, text, expected):
    assert set(terms_of([text], language=language).spellings) == expected


def test_arabic_variants_are_one_word_shown_in_its_commonest_spelling():
    found = terms_of(["الإسلام", "الإسلام", "الاسلام", "الإِسْـــلام", "الى إِلَى"], language="ar")
    assert (found.words, found.spellings) == (["الاسلام"], ["الإسلام"])
    assert found.counts.sum() == 4


@pytest.mark.parametrize(
    ("language", "identity"),
    [
        ("en", "man men woman women gay black white old jew muslim"),
        ("de", "mann männer frau frauen mensch"),
        ("pt", "homem mulher povo pessoas"),
        ("ru", "человек женщина русский"),
        ("ar", "أم أب أخ رجل امرأة"),
        ("ms", "islam china wanita india ibu"),
        ("zh", "人 男人 女人"),
    ],
)
def test_stop_lists_hide_no_identity_word(language, identity):
    assert len(stop_words(language)) > 100
    assert not stop_words(language) & set(words.fold(identity).split())


def test_rows_without_text_have_no_counts_but_emptied_ones_do():
    found = terms_of(["cats cats", None, " ", "@someone"])
    assert found.rows.tolist() == [0, 3]
    assert found.counts.toarray().tolist() == [[2], [0]]


@given(st.lists(st.text("aAbßé1ि'_- .😀", min_size=1).filter(str.strip), min_size=1, max_size=8))
def test_counts_equal_a_loop_over_the_texts(texts):
    found = terms_of(texts, language="xx")
    for text, row in zip(texts, found.counts.toarray(), strict=True):
        runs = regex.findall(r"[\pL\pN][\pL\pM\pN]*", text.casefold())
        expected = Counter(run for run in runs if len(run) > 1 and regex.search(r"\pL", run))
        assert {word: n for word, n in zip(found.words, row, strict=True) if n} == expected


@given(st.text())
def test_any_text_cleans_to_one_tidy_line(text):
    (cleaned,) = clean([text])
    assert cleaned == " ".join(cleaned.split())
    assert all(unicodedata.category(character) != "Cc" for character in cleaned)
    assert words.tokenise(to_arrow([cleaned])).joined()[0].as_py() in (normalise([cleaned])[0], "")


@given(st.text("ab 我们移民ฉันِم😀!"))
def test_segments_lose_nothing_but_spaces(text):
    assert "".join(words.segments(text, "zh")) == text.replace(" ", "")


def test_segments_are_whole_words():
    assert words.segments("don't مُسْلِم 讨厌移民 😀", "en") == ["don't", "مُسْلِم", "讨厌", "移民", "😀"]


def test_handles_that_lost_their_sign_are_no_terms():
    chance, ordinary = np.random.default_rng(0), [f"word{letter}" for letter in "abcdefghijklmnop"]
    chain = " ".join(f"zq{letter}" for letter in "abcdefgh")
    posts = [" ".join(chance.permutation(ordinary)) for _ in range(120)]
    texts = [f"{chain} {post}" for post in posts[:20]]
    texts += [f"zqstar {post}" for post in posts[20:40]]
    texts += [f"{post} zqstar" for post in posts[40:60]]
    dataset = make_dataset(["neutral"] * 120, text=texts + posts[60:])
    assert {"zqstar", "zqh"} <= set(terms(make_bench(dataset), dataset).words)
    declared = replace(dataset, bare_handles=True)
    assert terms(make_bench(declared), declared).words == ordinary
