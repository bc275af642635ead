"""Score the trees that prose gives against the Penn Treebank's.

    python -m benchmarks.brackets FOLDER

FOLDER holds `.mrg` files, such as `corpora/treebank/combined` of the NLTK data. Brackets are unlabelled, and
cover the words that both sides keep. One that spans a single word or the whole sentence is not counted.
"""

import argparse
from collections import Counter
from difflib import SequenceMatcher
from pathlib import Path

from nltk import Tree

from distgraph_ingest.grammar.english import english
from distgraph_ingest.parsing.parsers import ParserChoice, parse_texts
from distgraph_ingest.tree import Word, decode
from distgraph_ingest.treebanks.penn import read_penn
from tests.ingest.support import documents_in


def binary_spans(encoded):
    """The forms of a tree's words, and the words under each of its brackets."""
    forms, stack, spans = [], [], []
    for symbol in decode(encoded):
        if isinstance(symbol, Word):
            stack.append({len(forms)})
            forms.append(symbol.form)
        else:
            stack.append(stack.pop() | stack.pop())
            spans.append(stack[-1])
    return forms, spans


def treebank_spans(text):
    """The same for the treebank's own brackets, read by NLTK and untouched by our head rules."""
    tree = Tree.fromstring(text)
    places = tree.treepositions("leaves")
    spans = {}
    for index, place in enumerate(places):
        for depth in range(len(place)):
            spans.setdefault(place[:depth], set()).add(index)
    return [form.lower() for form in tree.leaves()], list(spans.values())


def aligned(forms, reference):
    """Where each word stands in the reference. A particle may have moved, so leftovers are matched too."""
    blocks = SequenceMatcher(None, forms, reference, autojunk=False).get_matching_blocks()
    places = {block.a + i: block.b + i for block in blocks for i in range(block.size)}
    for index, form in enumerate(forms):
        free = [i for i, other in enumerate(reference) if other == form and i not in places.values()]
        if index not in places and len(free) == 1:
            places[index] = free[0]
    return places


def brackets(spans, places, common):
    over_common = {frozenset(places[i] for i in span if i in places) & common for span in spans}
    return {span for span in over_common if 1 < len(span) < len(common)}


def compare(source, given, parsed):
    """The brackets of one sentence: the treebank's, those after our binarising, and those from prose."""
    leaves, flat = treebank_spans(source)
    (given_forms, given_spans), (parsed_forms, parsed_spans) = binary_spans(given), binary_spans(parsed)
    given_at, parsed_at = aligned(given_forms, leaves), aligned(parsed_forms, leaves)
    common = frozenset(given_at.values()) & frozenset(parsed_at.values())
    return (
        brackets(flat, {i: i for i in common}, common),
        brackets(given_spans, given_at, common),
        brackets(parsed_spans, parsed_at, common),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--files", type=int, help="use only the first few")
    arguments = parser.parse_args()
    paths = sorted(arguments.folder.glob("*.mrg"))[: arguments.files]
    sources = [p.text for document in documents_in(*paths) for p in document.passages]
    gold = [(source, *found) for source in sources for found in read_penn(source, english()) if found[1]]
    parses = parse_texts([text for _, text, _ in gold], ParserChoice(), split=False)

    total = Counter()
    for (source, _, given), parsed in zip(gold, parses, strict=True):
        flat, binary, ours = compare(source, given, parsed[0][1]) if parsed[0][1] else (set(), set(), set())
        crossing = sum(any(a & b and not a <= b and not b <= a for b in flat) for a in ours)
        total.update(flat=len(flat), binary=len(binary), ours=len(ours), crossing=crossing)
        total.update(found=len(flat & ours), agreed=len(binary & ours), survived=len(flat & binary))
    print(f"{len(gold):,} sentences, {total['flat']:,} treebank brackets")
    print(f"recall of the treebank's brackets          {total['found'] / total['flat']:.3f}")
    print(f"our brackets that cross none of them       {1 - total['crossing'] / total['ours']:.3f}")
    f1 = 2 * total["agreed"] / (total["binary"] + total["ours"])
    print(f"F1 against the binarised treebank          {f1:.3f}")
    print(f"treebank brackets that binarising keeps    {total['survived'] / total['flat']:.3f}")


if __name__ == "__main__":
    main()
