"""English as people write it, and the function words of other languages."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from distgraph import InputError, Memory, Upload
from distgraph_ingest.cleaning.plain import Plain
from distgraph_ingest.grammar.dependencies import encoded_tree
from distgraph_ingest.grammar.languages import LANGUAGES, PREPOSITIONS
from distgraph_ingest.grammar.sentences import Voice, encoded_trees
from distgraph_ingest.grammar.tiger import reshape_tiger
from distgraph_ingest.grammar.tokens import Parse, token_type
from distgraph_ingest.grammar.universal import reshape
from distgraph_ingest.tree import bracketed, decode, fold, words


def trees(text, **options):
    with Memory(":memory:") as memory:
        memory.add(text, "a", **options)
        return " ".join(sentence.tree for sentence in memory.sentences("a"))


def links(text):
    return {(link.head, link.relation, link.dependent) for link in Memory(":memory:").parse(text)[0].links}


@pytest.mark.parametrize(
    ("text", "roles"),
    [
        ("Dogs chase cats.", "dog chase cat"),
        ("Dogs chase cats", "dog chase cat"),
        ("Dogs Chase Cats.", "dog chase cat"),
        ("Owls hunt mice.", "owl hunt mouse"),
        ("Ducks like water.", "duck like water"),
        ("Rain waters plants.", "rain water plant"),
        ("Big dogs often chase small cats in gardens.", "dog chase cat"),
        ("Dogs bark.", "dog bark"),
    ],
)
def test_a_generic_sentence_is_a_clause(text, roles):
    subject, verb, *objects = roles.split()
    assert links(text) >= {(verb, "subject", subject), *((verb, "object", each) for each in objects)}


@pytest.mark.parametrize("text", ["Kitchen rules", "Sales tax rates.", "Kitchen knife sets.", "Books on art"])
def test_a_noun_phrase_stays_one(text):
    assert "subject" not in {relation for _, relation, _ in links(text)}


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("Cows don't eat meat.", "(cow ((not eat) meat))"),
        ("Cows eat no meat.", "(cow ((not eat) meat))"),
        ("No cows eat meat.", "(cow ((not eat) meat))"),
        ("Cows no longer eat meat.", "(cow ((not eat) meat))"),
        ("Cows never eat meat.", "(cow ((never eat) meat))"),
        ("Nobody eats meat.", "((not eat) meat)"),
        ("Cows eat neither meat nor fish.", "(cow ((not eat) (meat fish)))"),
        ("Cows do not eat or drink milk.", "(cow ((not eat) ((not drink) milk)))"),
        ("She left without eating the cake.", "(leave (without ((not eat) cake)))"),
        ("The bread is not fresh.", "(bread (not fresh))"),
        ("Cows not only eat grass.", "(cow (only (eat grass)))"),
        ("No, the cows eat grass.", "(cow (eat grass))"),
        # Figures, codes and names
        ("The server returned 503 in 2023.", "(server ((return 503) (in 2023)))"),
        ("The students wrote C# on iOS.", "(student ((write c#) (on ios)))"),
        ("The carrier sold 5G.", "(carrier (sell 5g))"),
        ("The engineer replaced the K204T.", "(engineer (replace k204t))"),
        ("Kubernetes checks the id.", "(kubernetes (check id))"),
        ("She works in IT.", "(work (in it))"),
        ("The US exports wheat. The U.S. exports corn.", "(us (export wheat)) (us (export corn))"),
        ("The APIs use microservices.", "(api (use microservice))"),
        ("The chef cooked for two.", "(chef cook)"),
        ("I wanna eat the cake. Lemme see the map.", "(want (eat cake)) (let (see map))"),
        ("Cows DON'T eat meat.", "(cow ((not eat) meat))"),
        ("THE PRESIDENT LEFT THE US.", "(president (leave us))"),
        ("None of the students passed the exam.", "(student ((not pass) exam))"),
        ("The dog ate none of the food.", "(dog ((not eat) food))"),
        ("Two of the students passed the exam.", "(student (pass exam))"),
        ("Not one student passed the exam.", "(student ((not pass) exam))"),
        ("The cake was eaten by nobody.", "(cake (not eat))"),
        ("Cows eat grass, not meat.", "(cow ((eat grass) (not meat)))"),
        ("Dogs chase cats, and cats chase mice.", "((dog (chase cat)) (cat (chase mouse)))"),
        ("He has hepatitis B.", "(have (hepatitis b))"),
        ("The city has 3 million people.", "(city (have ((3 million) people)))"),
        # Lemmas
        ("Hens lay eggs.", "(hen (lay egg))"),
        ("Mechanics repair engines.", "(mechanic (repair engine))"),
        ("The species wore clothes and used scissors.", "(species ((wear clothes) (use scissors)))"),
        ("He gutted his beloved fish.", "(gut (beloved fish))"),
        ("He climbed the Rocky Mountains.", "(climb (rocky mountain))"),
        ("The spiders spin webs.", "(spider (spin web))"),
        ("She was blogging about the specimen.", "(blog (about specimen))"),
        # Pronouns
        ("Mary bought a guitar. She plays it daily.", "(mary (buy guitar)) (mary ((play guitar) daily))"),
        ("The chef washed his hands.", "(chef (wash (chef hand)))"),
        ("The girl met the boy. He smiled.", "(girl (meet boy)) (boy smile)"),
        ("The dog chased the cat. It barked.", "(dog (chase cat)) bark"),
        ("The chef met the farmer. He smiled.", "(chef (meet farmer)) smile"),
        ("The door opened. He smiled.", "(door open) smile"),
        ("The chef thanked him.", "(chef thank)"),
        ("Mary bought a guitar. It rained.", "(mary (buy guitar)) rain"),
        ("Mary bought a guitar.\n\nShe smiled.", "(mary (buy guitar)) smile"),
    ],
)
def test_trees(text, tree):
    assert trees(text) == tree


def test_i_is_the_speaker_outside_quotation_marks():
    text = 'I sold my car. The clerk said "I like the car".'
    assert (
        trees(text, metadata={"speaker": "Ann Lee"})
        == "((ann lee) (sell ((ann lee) car))) (clerk (say (like car)))"
    )
    assert trees(text) == "(sell car) (clerk (say (like car)))"
    for text in ("Bob said, 'I hate pizza.'", "World War I killed soldiers."):
        assert "ann" not in trees(text, metadata={"speaker": "Ann"})
    assert trees("Yesterday I sang.", metadata={"speaker": 7}) == "(yesterday (7 sing))"


@pytest.mark.parametrize(
    "text",
    [
        "The dogs chased the cats into the barns.",
        "The farmers didn't plant the seeds.",
        "Mary thanked the nurses.",
    ],
)
def test_capitals_change_no_tree(text):
    title = " ".join(word if word in ("the", "into") else word.capitalize() for word in text.split())
    assert trees(text.upper()) == trees(title) == trees(text)


@pytest.mark.parametrize("sign", ["=", "*", "😀", "=-", "_"])
def test_a_run_of_signs_reaches_the_tokeniser_short(sign):
    assert len(Plain(f"The owl {sign * 1500} hunts.", lambda _: False).text) < 30


def conllu(*sentences):
    """Each word is `form/lemma/UPOS/head/label`."""
    rows = [[word.split("/") for word in sentence.split()] for sentence in sentences]
    return "\n\n".join(
        "\n".join(
            f"{at}\t{form}\t{lemma or form}\t{pos}\t_\t_\t{head}\t{label}\t_\t_"
            for at, (form, lemma, pos, head, label) in enumerate(own, 1)
        )
        for own in rows
    )


CUTTING = {
    "fr": "le//DET/2/det chef//NOUN/3/nsubj couper//VERB/0/root avec//ADP/5/case couteau//NOUN/3/obl dans//ADP/7/case cuisine//NOUN/3/obl pendant//ADP/9/case nuit//NOUN/3/obl à//ADP/11/case enfant//NOUN/3/obl:arg",
    "de": "der//DET/2/det koch//NOUN/3/nsubj schneiden//VERB/0/root mit//ADP/5/case messer//NOUN/3/obl hinter//ADP/7/case küche//NOUN/3/obl während//ADP/9/case nacht//NOUN/3/obl dem//DET/11/det kind//NOUN/3/obl:arg",
    "es": "el//DET/2/det cocinero//NOUN/3/nsubj cortar//VERB/0/root con//ADP/5/case cuchillo//NOUN/3/obl en//ADP/7/case cocina//NOUN/3/obl durante//ADP/9/case noche//NOUN/3/obl a//ADP/11/case niño//NOUN/3/obl:arg",
}  # fmt: skip


@pytest.mark.parametrize("language", CUTTING)
def test_roles_in_other_languages(memory, language):
    forms = [word.partition("/")[0] for word in CUTTING[language].split()]
    memory.add(conllu(CUTTING[language]), format="conllu")
    for role, at in {"agent": 1, "instrument": 4, "location": 6, "time": 8, "recipient": 10}.items():
        best = memory.related(forms[2], role=role)
        assert (best[0].word, best.notes) == (forms[at], [])


def test_a_treebank_shows_its_language_unless_one_is_named():
    denial = "vache//NOUN/3/nsubj ne//ADV/3/advmod manger//VERB/0/root pas//ADV/3/advmod viande//NOUN/3/obj"
    assert trees(conllu(denial), format="conllu") == "(vache ((pas manger) viande))"
    with Memory(":memory:") as memory:
        file = Upload("a.conllu", conllu("vaca//NOUN/3/nsubj no//ADV/3/advmod comer//VERB/0/root").encode())
        memory.ingest(file, language="es")
        assert next(memory.sentences("a.conllu")).tree == "(vaca (no comer))"
        with pytest.raises(InputError, match="choose en, fr"):
            memory.ingest(file, language="tlh")


def test_an_unknown_language_keeps_its_stems_and_says_which_roles_it_lacks():
    said = []
    with Memory(":memory:", notify=said.append) as memory:
        memory.add(
            conllu("사람이/사람+이/NOUN/3/nsubj Vorschlag/Vor=schlag/NOUN/3/obj 먹는다/먹+는다/VERB/0/root"),
            "a",
            format="conllu",
        )
        assert next(memory.sentences("a")).tree == "(사람 (vorschlag 먹))"
        assert "instruments" in said[0]
        assert memory.relatedness("먹", "사람", role="agent").notes == []
        assert "shows any instrument" in memory.relatedness("먹", "사람", role="instrument").notes[0]


def test_no_preposition_has_two_slots():
    assert all(language.prepositions.items() <= PREPOSITIONS.items() for language in LANGUAGES.values())


@pytest.mark.parametrize(("auxiliary", "role"), [("haben", "subject"), ("werden", "object")])
def test_a_german_subject_under_an_auxiliary_is_the_verbs(auxiliary, role):
    rows = [
        ("koch", "NOUN", "NN", "sb"),
        (auxiliary, "AUX", "VAFIN", "ROOT"),
        ("rufen", "VERB", "VVPP", "oc"),
    ]
    reshape_tiger(parse := Parse(0, [token_type(word, word, *rest) for word, *rest in rows], [1, 1, 1]))
    tree = decode(encoded_tree(parse.tokens, parse.heads))
    assert (bracketed(tree), tree[-1].relation) == ("(koch rufen)", role)


TOKENS = st.tuples(
    st.sampled_from("not no never without nor or nobody ne he it his they i dog mary in à werden".split()),  # noqa: SIM905
    st.sampled_from(["NOUN", "PROPN", "VERB", "AUX", "ADP", "ADV", "PRON", "DET", "CCONJ"]),
    st.sampled_from(
        [
            "nsubj",
            "dobj",
            "neg",
            "det",
            "conj",
            "cc",
            "prep",
            "pobj",
            "poss",
            "mark",
            "acomp",
            "obl",
            "case",
            "cop",
            "oc",
            "cj",
            "sb",
            "mo",
            "nk",
        ]
    ),
    st.integers(0, 99),
)


@given(
    st.lists(TOKENS, min_size=1, max_size=9),
    st.sampled_from(["en", "fr", "de"]),
    st.sampled_from([reshape, reshape_tiger, None]),
    st.randoms(),
)
def test_any_parse_gives_one_tree_that_keeps_its_verbs(rows, language, scheme, draw):
    order = draw.sample(range(len(rows)), len(rows))
    heads = [0] * len(rows)
    for rank, at in enumerate(order):
        heads[at] = order[rows[at][3] % rank] if rank else at
    forms = [f"v{at}" if row[1] == "VERB" else row[0] for at, row in enumerate(rows)]
    tokens = [
        token_type(form, form, pos, "", label) for form, (_, pos, label, _) in zip(forms, rows, strict=True)
    ]
    verbs = {token.lemma for token in tokens if token.pos == "VERB"}
    parse = Parse(0, tokens, heads)
    if scheme:
        scheme(parse)
    tree = decode(encoded_trees([parse], Voice("ann", language))[0])
    assert verbs <= set(words(tree))
    assert len(fold(tree, lambda _: 0, lambda *_: 0)) <= 1
