"""The co-occurrence graph and its settings."""

import math
from collections import Counter

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from distgraph import InputError, Memory, Settings
from distgraph.arrays.names import Names
from distgraph.arrays.tables.cooccurrence import Run, count_runs
from distgraph_service.cli import main
from tests.support import A, B

SENTENCES = st.lists(st.lists(st.sampled_from("abcde."), min_size=1, max_size=6), min_size=1, max_size=5)
SETTINGS = st.fixed_dictionaries(
    {
        "graph": st.just("cooccurrence"),
        "window": st.sampled_from([1, 2, 3, 7]),
        "window_weight": st.sampled_from(["flat", "inverse"]),
        "direction": st.sampled_from(["summed", "forward", "backward"]),
        "cross_sentences": st.booleans(),
        "full_stop": st.sampled_from([None, True, False]),
    }
)


def following(documents, chosen):
    """How often one word follows another, in 420ths, so that 1/distance is exact."""
    counts = Counter()
    for sentences in documents:
        if chosen["full_stop"]:
            sentences = [words if words[-1] == "." else [*words, "."] for words in sentences]
        elif chosen["full_stop"] is False:
            sentences = [[word for word in words if word != "."] for words in sentences]
        for run in (
            [[word for words in sentences for word in words]] if chosen["cross_sentences"] else sentences
        ):
            for place, word in enumerate(run):
                for distance, other in enumerate(run[place + 1 : place + 1 + chosen["window"]], 1):
                    if other != word:
                        counts[word, other] += 420 // (
                            distance if chosen["window_weight"] == "inverse" else 1
                        )
    return counts


def turned(counts):
    return Counter({(b, a): count for (a, b), count in counts.items()})


def expected_weights(documents, chosen, weights):
    forward = following(documents, chosen)
    sides = {"forward": forward, "backward": turned(forward), "summed": forward + turned(forward)}
    counts, one_sided = sides[chosen["direction"]], chosen["direction"] != "summed"
    weighed = Counter()
    for (a, b), count in counts.items():
        row = [own for (word, _), own in counts.items() if word == a]
        column = [own for (_, word), own in counts.items() if word == b]
        weighed[a, b] = {
            "raw": count / 420,
            "log": math.log1p(count / 420) / (sum(math.log1p(own / 420) for own in row) if one_sided else 1),
            "ppmi": max(0, math.log2(count * counts.total() / (sum(row) * sum(column)))),
        }[weights]
    return dict(weighed + turned(weighed) if one_sided else +weighed)


def edges(memory, weights="raw"):
    matrix, labels = memory.to_scipy(weights=weights)
    return {(labels[a], labels[b]): weight for (a, b), weight in matrix.todok().items()}


def learn(memory, sentences, id):
    memory.add("\n".join(map(" ".join, sentences)), id, format="tokens")


@settings(max_examples=60)
@given(st.lists(SENTENCES, min_size=1, max_size=3), SENTENCES, SETTINGS)
def test_weights_follow_the_definition_after_any_history(documents, forgotten, chosen):
    with Memory(":memory:", **chosen) as memory:
        learn(memory, forgotten, "forgotten")
        for number, sentences in enumerate(documents):
            memory.stats()  # so that each write changes held arrays
            learn(memory, sentences, str(number))
        memory.forget("forgotten")
        for weights in ("raw", "log", "ppmi"):
            assert edges(memory, weights) == pytest.approx(
                expected_weights(documents, chosen, weights), rel=1e-12
            )


@given(st.lists(SENTENCES, min_size=1, max_size=4), SETTINGS)
def test_runs_add_up_to_their_document(parts, chosen):
    checked, runs = Settings(**chosen), []
    for sentences in parts:
        runs.append(Run(sentences, runs[-1].carried(checked) if runs else ()))
    found = Counter()
    for some in (runs[1::2], runs[::2]):
        words = Names()
        for a, b, count in zip(*count_runs(some, checked, words), strict=True):
            found[words.texts[a], words.texts[b]] += count * 420 / checked.unit
    forward = following([[sentence for part in parts for sentence in part]], chosen)
    assert found + turned(found) == forward + turned(forward)


def test_forgetting_is_exact_on_either_store(new_place):
    chosen = {"graph": "cooccurrence", "window": 7, "window_weight": "inverse", "cross_sentences": True}
    kept, other = np.random.default_rng(0).choice(list("abcdefgh"), (2, 30, 9))
    with Memory(**new_place(), **chosen) as memory, Memory(":memory:", **chosen) as fresh:
        learn(memory, other, "other")
        memory.stats()
        learn(memory, kept, "kept")
        memory.forget("other")
        learn(fresh, kept, "kept")
        assert edges(memory) == edges(fresh)
        assert memory.stats() == fresh.stats()


def test_tokens_are_literal_in_any_language():
    with Memory(":memory:", graph="cooccurrence") as memory:
        memory.add("猫 が 魚 。\nDer der .", format="tokens")
        assert {pair for pair in edges(memory) if pair[0] < pair[1]} == {
            *(("が", "猫"), ("が", "魚"), ("。", "魚")),
            *(("Der", "der"), (".", "der")),
        }


def test_prose_links_its_kept_words_and_an_added_full_stop_joins_sentences():
    with Memory(":memory:", graph="cooccurrence", full_stop=True) as memory:
        memory.add(f"{A} {B}")
        assert memory.relatedness("slice", "bread", measure="activation").distance == 1
        assert {word for word, other in edges(memory) if other == "."} == {"knife", "scythe"}
        for measure in ("activation", "walk", "similarity"):
            found = [target.word for target in memory.related("knife", 100, measure=measure)]
            assert "scythe" in found
            assert "." not in found


def test_ppmi_cuts_pairs_that_meet_no_more_than_by_chance():
    with Memory(":memory:", graph="cooccurrence") as memory:
        memory.add("a b\n" * 9 + "c d\n" * 9 + "b c", format="tokens")
        assert memory.relatedness("a", "d", measure="activation").score > 0
        assert memory.relatedness("a", "d", measure="activation", weights="ppmi").score == 0


def test_settings_are_stored_and_contradictions_refused(new_place):
    place = new_place()
    with Memory(**place, graph="cooccurrence", window=2) as memory:
        memory.add("a b c", format="tokens")
    with Memory(**place) as plain, Memory(**place, window=2) as agreeing, Memory(**place, window=3) as other:
        plain.add("c d e", format="tokens")
        agreeing.add("e f g", format="tokens")
        with pytest.raises(InputError, match="built with window=2, not 3"):
            other.add("g h", format="tokens")
        assert plain.relatedness("a", "g", measure="activation").distance == 3
        assert plain.stats().documents == 3


def test_a_constituent_memory_has_no_window(tmp_path):
    with Memory(tmp_path / "a.db", window=2) as memory, pytest.raises(InputError, match="graph=cooccurrence"):
        memory.add_trees(["(a b)"])
    with Memory(tmp_path / "a.db") as memory:
        memory.add_trees(["(a b)"])
        assert memory.stats().settings == {"graph": "constituent"}
        with pytest.raises(InputError, match="ppmi weights need a co-occurrence graph"):
            memory.relatedness("a", "b", measure="walk", weights="ppmi")
    with (
        Memory(tmp_path / "a.db", window=1) as memory,
        pytest.raises(InputError, match="window is a setting"),
    ):
        memory.add_trees(["(a b)"])


@pytest.mark.parametrize(
    ("chosen", "message"),
    [
        ({"window": 0}, "from 1 to 50"),
        ({"window": 1.5}, "whole number"),
        ({"window": 17, "window_weight": "inverse"}, "from 1 to 16"),
        ({"window_weight": "linear"}, "flat, inverse"),
        ({"direction": "left"}, "summed, forward, backward"),
        ({"full_stop": "no"}, "True or False"),
        ({"graph": "lon"}, "constituent, cooccurrence"),
        ({"graph": "constituent", "direction": "forward"}, "direction is a setting"),
    ],
)
def test_bad_settings(chosen, message):
    with pytest.raises(InputError, match=message):
        Memory(":memory:", **{"graph": "cooccurrence", **chosen})


def test_the_command_line_takes_every_setting(tmp_path):
    (tmp_path / "tokens.txt").write_text("a b .\nc .\n")
    flags = "--graph cooccurrence --window 2 --window-weight inverse --direction forward --cross-sentences"
    arguments = ["--db", str(tmp_path / "a.db"), "--format", "tokens", "--no-full-stop", *flags.split()]
    assert CliRunner().invoke(main, ["ingest", str(tmp_path / "tokens.txt"), *arguments]).exit_code == 0
    with Memory(tmp_path / "a.db") as memory:
        assert Settings(**memory.stats().settings) == Settings(
            "cooccurrence", 2, "inverse", "forward", True, False
        )
        assert edges(memory)["a", "c"] == 0.5


def test_saved_arrays_keep_the_added_full_stop_and_the_direction(tmp_path):
    chosen = {"window": 2, "window_weight": "inverse", "cross_sentences": False, "full_stop": True}
    chosen |= {"graph": "cooccurrence", "direction": "backward"}
    sentences = [["a", "b", "c"], ["c", "a"]] * 3000
    with Memory(tmp_path / "a.db", **chosen) as memory:
        learn(memory, sentences, "large")
        learn(memory, [["b", "d"]], "small")
    with Memory(tmp_path / "a.db") as memory:
        assert edges(memory, "log") == pytest.approx(
            expected_weights([sentences, [["b", "d"]]], chosen, "log")
        )
