"""How well prose is read: against the GUM treebank, on plain generic sentences, and in parallel treebanks.

    python -m benchmarks.language [--errors]

The rules were written with GUM's odd-numbered documents in view, and `--errors` lists the faults in those alone.
The figures to cite are for the even-numbered ones.
"""

import argparse
import csv
import lzma
from collections import Counter, defaultdict
from difflib import SequenceMatcher

from benchmarks import gum
from distgraph import Memory, Upload
from distgraph.arrays.names import Names
from distgraph.arrays.tables.links import SLOTS, find_links
from distgraph.arrays.trees import read_forest
from distgraph.changes import Block
from distgraph.measures.association import roles
from distgraph.options import ROLES
from distgraph_ingest.parsing.parsers import ParserChoice
from distgraph_ingest.parsing.passages import parse_text
from distgraph_ingest.tree import Word, decode
from tests.support import ROOT, shared

THIRD_PERSON = ("he", "him", "his", "she", "her", "it", "its", "they", "them", "their")


def read(text):
    """The words of a text's trees, the places of those that are marked as negated, and the links among them."""
    trees = [sentence.tree for sentence in parse_text(text, ParserChoice())]
    words, negated = [], set()
    for symbol in (symbol for tree in trees for symbol in decode(tree)):
        if isinstance(symbol, Word):
            words.append(symbol)
        elif symbol.relation == "negation":
            negated.add(len(words) - 1)
    if not words:
        return [], set(), []
    forest = read_forest(
        [Block([1] * len(trees), [1] * len(trees), "\n".join(trees))], numbers := Names(), Names()
    )
    found = find_links(forest, numbers)
    return words, negated, [(head, SLOTS[slot], filler) for head, slot, filler in zip(*found, strict=True)]


def pronoun_of(word):
    return "".join(word[3:])


def aligned(words, negated, tokens):
    """For each of our words, its place among the treebank's."""
    forms = ["" if at + 1 in negated else pronoun_of(word) or word.form for at, word in enumerate(words)]
    blocks = SequenceMatcher(
        None, forms, [token.form for token in tokens], autojunk=False
    ).get_matching_blocks()
    return {ours + step: theirs + step for ours, theirs, size in blocks for step in range(size)}


def judgements(paragraph, names):
    """Each is what was judged, whether it was right, and where. `names` has each entity's nouns."""
    tokens = paragraph.tokens
    words, negated, links = read(paragraph.text)
    place = aligned(words, negated, tokens)
    for at, word in enumerate(words):
        if at in place and pronoun_of(word):
            yield (
                "pronouns: precision",
                any(word.form in names[each] for each in tokens[place[at]].entities),
                place[at],
                word.form,
            )
        elif at in place and tokens[place[at]].pos in gum.CONTENT:
            yield "lemmas", word.text == tokens[place[at]].lemma, place[at], word.text
    resolved = {place[at] for at in place if pronoun_of(words[at])}
    for at, token in enumerate(tokens):
        if token.form in THIRD_PERSON:
            yield "pronouns: share resolved", at in resolved, at, ""

    ours = {
        (place[head], slot.removeprefix("not "), place[filler])
        for head, slot, filler in links
        if head in place and filler in place and words[head].pos == "VERB" and not pronoun_of(words[filler])
        if words[filler].pos in gum.NOMINAL
    }
    theirs = gum.links(tokens)
    for slot in ("subject", "object"):
        yield from ((f"{slot}s: precision", link in theirs, link[2], "") for link in ours if link[1] == slot)
        yield from ((f"{slot}s: recall", link in ours, link[2], "") for link in theirs if link[1] == slot)

    # In the treebank a noun heads its preposition, so "not in the box" denies the box.
    marked = {place[at] for at in negated if at in place}
    marked = {tokens[at].head if tokens[at].label == "case" else at for at in marked}
    denied = gum.negated(tokens)
    yield from (("negation: precision", at in denied, at, "") for at in marked)
    yield from (("negation: recall", at in marked, at, "") for at in denied)


def against_gum(errors):
    paragraphs = list(gum.paragraphs(shared("treebanks", "en_gum-dev.conllu.xz")))
    names = defaultdict(lambda: defaultdict(set))
    for paragraph in paragraphs:
        for token in paragraph.tokens:
            for entity in token.entities:
                names[paragraph.document][entity].add(token.form)
    counts = defaultdict(Counter)
    for paragraph in paragraphs:
        for kind, is_right, at, ours in judgements(paragraph, names[paragraph.document]):
            counts[kind][paragraph.document % 2, is_right] += 1
            if errors and paragraph.document % 2 and not is_right:
                forms = [token.form for token in paragraph.tokens]
                context = " ".join([*forms[max(at - 14, 0) : at], f"[{forms[at]}]", *forms[at + 1 : at + 6]])
                print(f"{kind}\t{ours}\t{paragraph.tokens[at].lemma}\t{context}")
    print("\n| GUM | Odd documents | Even documents |\n|---|---|---|")
    for kind, own in sorted(counts.items()):
        totals = [own[half, True] + own[half, False] for half in (1, 0)]
        cells = [
            f"{own[half, True] / total:.3f} of {total:,}" for half, total in zip((1, 0), totals, strict=True)
        ]
        print(f"| {kind} | {' | '.join(cells)} |")


def generic(path, errors):
    """A row gives a subject, a verb and any object; or nothing, for a noun phrase."""
    with path.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    counts = Counter()
    for row in rows:
        words, _, links = read(row["sentence"])
        found = {(words[head].text, slot, words[filler].text) for head, slot, filler in links}
        subject, verb, *objects = row["right"].split() or ["", ""]
        wanted = {(verb, "subject", subject), *((verb, "object", each) for each in objects)}
        is_right = wanted <= found if verb else not any(slot == "subject" for _, slot, _ in found)
        counts["sentences right" if verb else "noun phrases left alone", is_right] += 1
        if errors and not is_right:
            print(f"generic\t{row['sentence']}\t{sorted(found)}")
    for kind in dict.fromkeys(kind for kind, _ in counts):
        print(f"{path.name}: {counts[kind, True]} of {counts[kind, True] + counts[kind, False]} {kind}")


def parallel():
    print(f"\n| Links in 1,000 parallel sentences | {' | '.join(ROLES)} |\n|{'---|' * (len(ROLES) + 1)}")
    for language in ("en", "fr", "de"):
        with Memory(":memory:") as memory:
            memory.ingest(
                Upload(
                    "a.conllu", lzma.decompress(shared("treebanks", f"{language}_pud.conllu.xz").read_bytes())
                )
            )
            graph = memory._followers.graph.catch_up().state
            print(
                f"| {language} | {' | '.join(f'{roles.totals(graph, role).sum():,.0f}' for role in ROLES)} |"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--errors", action="store_true")
    errors = parser.parse_args().errors
    generic(shared("inputs", "generic.tsv"), errors)
    generic(ROOT / "benchmarks" / "generic.tsv", False)
    against_gum(errors)
    parallel()
