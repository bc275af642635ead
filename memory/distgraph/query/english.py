"""The closed classes of English: enough to tell a sentence, which needs the parser, from a string of lemmas."""

_DROPPED = """
    a an the this that these those some any no each every either neither both all another
    i me my myself we us our ours ourselves you your yours yourself yourselves he him his himself she her hers
    herself it its itself they them their theirs themselves who whom whose which what whatever whoever whichever
    someone somebody something anyone anybody anything everyone everybody everything nobody nothing none
    am is are was were be been would could should shall cannot ought
    and or but nor if because although though unless whether whereas when where why how not there
    one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion
"""
_BEFORE_A_VERB = "to have has had having do does did being get gets got can will may might must"
_PREPOSITIONS = """
    about above across after against along among around as at before behind below beneath beside between by during
    for from in inside into near of off on onto over through to toward towards under upon with within without
"""
_SOMETIMES_DROPPED = "mine while since until once so than like such half yet yes oh please"

FUNCTION_WORDS = frozenset(_DROPPED.split())
AUXILIARIES = frozenset(_BEFORE_A_VERB.split())  # content words elsewhere: `open can`, `have lunch`
PREPOSITIONS = frozenset(_PREPOSITIONS.split())
DROPPABLE = FUNCTION_WORDS | AUXILIARIES | PREPOSITIONS | frozenset(_SOMETIMES_DROPPED.split())
