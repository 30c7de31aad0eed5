import pickle
from importlib.resources import files

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pubwatch.cli.commands.method import method_from
from pubwatch.discovery.keywords import KeywordList, Keywords, Texts, researcher_keywords, tokenise
from pubwatch.discovery.keywords.matching import NO_POSITION
from pubwatch.discovery.keywords.reading import read_keywords
from pubwatch.errors import InputError

FILE = '[grading]\nwords = ["Prüfung*", "office hours"]\n\n[school]\norganisation = true\nwords = ["大学"]\n'


def found(words, text):
    return Keywords([KeywordList("list", False, tuple(words))]).find(text)


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "own.toml").write_bytes(text.encode(encoding))
        return tmp_path / "own.toml"

    return save


def lists(count):
    return "".join(f'[list{number}]\nwords = ["word{number}"]\n' for number in range(count))


def test_the_shipped_lists_are_those_of_table_1():
    shared = [each.name for each in researcher_keywords().lists if each.is_organisation]
    assert (len(researcher_keywords().lists), shared) == (12, ["major", "member", "organisation", "section"])


@pytest.mark.parametrize("language", ["en", "ja"])
def test_a_shipped_file_is_a_keyword_file_with_all_twelve_lists(language):
    own = read_keywords(files("pubwatch.text.words") / "properties" / f"{language}.toml")
    assert [each.name for each in own.lists] == [each.name for each in researcher_keywords().lists]


def test_keywords_match_whole_words_whatever_their_case_and_punctuation():
    words = ["lab", "Ph.D.", "office hours", "teach*", "dr"]
    assert found(words, "Syllabus—ＰＨ Ｄ, Office\u00a0Hours; “teaching” drama") == set(words[1:4])


def test_japanese_keywords_match_inside_words_and_overlap():
    assert found(["研究", "研究室", "教授"], "山田研究室へようこそ") == {"研究", "研究室"}


@given(st.lists(st.sampled_from(["a", "b", "ab"]), max_size=8))
def test_a_vector_has_a_bit_for_each_list_with_a_keyword_in_the_text(words):
    phrases = [("a", "b b"), ("a b",), ("ab", "a")]
    keywords = pickle.loads(pickle.dumps(Keywords(KeywordList("list", False, some) for some in phrases)))
    text = f" {' '.join(words)} "
    expected = sum(any(f" {phrase} " in text for phrase in some) << bit for bit, some in enumerate(phrases))
    assert keywords.vectors(Texts.of(["b", text, "b"])).tolist() == [0, expected, 0]


def test_a_keyword_counts_once_for_each_of_its_lists():
    keywords = Keywords(KeywordList("list", False, some) for some in [("kelp", "reef*"), ("kelp",)])
    assert keywords.counts(Texts.of(["Kelp, kelp and reefs", "", "reef"])).distinct.tolist() == [[2, 1], [0, 0], [1, 0]]


def test_matches_are_counted_with_repeats_and_located_in_their_own_text():
    keywords = Keywords(KeywordList("list", False, some) for some in [("kelp", "reef*"), ("海藻",)])
    counts = keywords.counts(Texts.of(["On kelp, kelp and reefs", "", "Reef 沿岸生態海藻"]))
    assert counts.total.tolist() == [[3, 0], [0, 0], [1, 1]]
    assert counts.first.tolist() == [[1, NO_POSITION], [NO_POSITION, NO_POSITION], [0, 3]]


def test_two_characters_of_an_unspaced_script_count_as_a_word():
    texts = Texts.of(["沿岸生態の研究 lab", "해양 생태학", "海"])
    assert texts.lengths.tolist() == [5, 2, 1]
    assert [text.decode() for text in texts.opening(2).each()] == [" 沿岸生態 ", " 해양 생태학 ", " 海 "]
    assert texts.words()[1].tolist() == Texts.of(["沿岸 生態 の研 究 lab 해양 생태학 海"]).words()[1].tolist()


@given(st.lists(st.text("ab É\u0301\u00a0Ｐ研-\0\ud800", max_size=20), max_size=4), st.integers(0, 3))
def test_texts_that_are_read_together_have_the_words_that_each_has_alone(texts, most):
    together, alone = Texts.of(texts), [tokenise(text) for text in texts]
    assert [text.split() for text in together.each()] == alone
    codes_alone = [[code for word in words for code in Texts.of([word.decode()]).words()[1]] for words in alone]
    assert together.lengths.tolist() == list(map(len, codes_alone))
    owners, codes = together.words()
    assert owners.tolist() == [at for at, some in enumerate(codes_alone) for _ in some]
    assert codes.tolist() == [code for some in codes_alone for code in some]
    assert together.opening(most).words()[1].tolist() == [code for some in codes_alone for code in some[:most]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(saved, encoding, line_end):
    assert read_keywords(saved(FILE.replace("\n", line_end), encoding)).lists == (
        KeywordList("grading", False, ("Prüfung*", "office hours")),
        KeywordList("school", True, ("大学",)),
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# nothing yet", "has no keyword list"),
        ('words = ["exam"]', "'words' is no keyword list"),
        ('[[a]]\nwords = ["exam"]', "'a' is no keyword list"),
        ("[a]\nwords = [“exam”]", "line 2.*straight quotes"),
        ("[a]", r"\[a\] needs its words"),
        ("[a]\nwords = []", "needs its words"),
        ('[a]\nwords = "exam"', "needs its words"),
        ('[a]\nwords = ["exam", 101]', "needs its words"),
        ('[a]\nword = ["exam"]', "has the key 'word'"),
        ('[a]\nwords = ["exam"]\norganization = true', "has the key 'organization'"),
        ('[a]\nwords = ["exam"]\norganisation = "no"', "true or false"),
        ('[a]\nwords = [""]', "no letter or digit"),
        ('[a]\nwords = ["—*"]', "no letter or digit"),
        ('[a]\nwords = ["*exam"]', "can only end a keyword"),
        pytest.param(f'[a]\nwords = ["{"x" * 101}"]', "more than 100 characters", id="long"),
        pytest.param(lists(64), "64 keyword lists, and the limit is 63", id="many"),
        pytest.param("#" * 200_001, "larger than 200 KB", id="large"),
        pytest.param("a = " + "[" * 5000, "is not TOML", id="deep"),
    ],
)
def test_a_faulty_file_is_refused_with_its_fault(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_keywords(saved(text))


def test_a_file_in_a_legacy_encoding_or_not_there_is_refused(saved, tmp_path):
    with pytest.raises(InputError, match="UTF-8"):
        read_keywords(saved('[a]\nwords = ["Prüfung"]', "cp1252"))
    with pytest.raises(InputError, match="No such file"):
        read_keywords(tmp_path / "gone.toml")


@pytest.mark.parametrize(("count", "threshold"), [(1, 1), (3, 1), (5, 2), (12, 4), (63, 21)])
def test_own_keywords_mean_the_filter_alone_at_a_third_of_the_lists(saved, count, threshold):
    method = method_from(None, None, saved(lists(count)), rough=False)
    assert (method.model.name, method.threshold, method.rough) == ("pgm-c2", threshold, True)


def test_a_model_or_a_threshold_replaces_the_trained_first_stage():
    assert method_from(None, None, None, rough=True).model is None
    assert method_from("SPM", None, None, rough=False).threshold == 4
    method = method_from(None, 12, None, rough=False)
    assert (method.model.name, method.threshold, method.rough) == ("pgm-c2", 12, False)


@pytest.mark.parametrize("threshold", [0, -1, 3])
def test_a_threshold_that_filters_nothing_or_everything_is_refused(saved, threshold):
    with pytest.raises(InputError, match="from 1 to 2"):
        method_from(None, threshold, saved(FILE), rough=False)
