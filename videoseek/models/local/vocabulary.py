"""The English words by which questions are understood."""


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


ARTICLES = _set("a an the any some this that these those his her their its")
AUXILIARIES = _set("am is are was were be been do does did has have had can could will would")
PREPOSITIONS = _set(
    "about above across against along around at behind below beside between by down for from in "
    "inside into near next of off on onto out outside over past through to under up with without"
)
FUNCTION_WORDS = (
    ARTICLES
    | AUXILIARIES
    | PREPOSITIONS
    | _set(
        "also and anybody anyone anything anywhere as because being but during each either ever "
        "every following he him how i if it just many may me might much must my nor or our "
        "please s she should so somebody someone something somewhere t than them then there they "
        "us very we what when where whether which while who whom whose why you your"
    )
)
NEGATIONS = _set("no not never cannot nobody nothing neither none without")
FIRST, LAST = _set("first earliest"), _set("last final latest")

SPEAKERS = _set("speaker presenter host narrator interviewer moderator guest voice")
SAYING = _set("say says said saying mention mentions mentioned state states stated")
MENTIONING = _set("about regarding mention mentions mentioned discuss discusses discussed")
ASSERTING = _set(
    "admit admits advise advised advises claim claimed claims described disclose disclosed "
    "encourage encourages guarantee guaranteed guarantees identified offered promise promised "
    "promises recommend recommended recommends suggest suggested suggests urge urged urges warn "
    "warned warns"
)
"""Only words can do these."""
SPEAKING = _set(
    "ask asks asked speak speaks spoke spoken talk talks talked tell tells told discuss discusses "
    "discussed explain explains explained hear heard aloud announce announces announced"
)
SEEING = _set(
    "appear appears appeared appearing display displays displayed present see seen show shows "
    "shown showing visible"
)
WRITING = _set(
    "text word words written write read reads print printed slide slides screen caption title "
    "heading headline overlay"
)
SIGNS = _set("sign signs label banner poster plate badge sticker placard whiteboard")
"""Things that carry writing, and that a camera can be asked to find."""
RECORDING = _set("video clip footage recording frame image picture scene film point moment")
ABOUT_THE_QUESTION = (
    SPEAKERS
    | SAYING
    | SPEAKING
    | SEEING
    | WRITING
    | SIGNS
    | RECORDING
    | FIRST
    | LAST
    | _set(
        "according all always entire exactly find give given kind listed long often throughout "
        "times total type whole"
    )
)
"""Words that say where and how to look, and so are not expected in the evidence."""
LIGHT = _set("called get go goes happen happens made make name named take takes thing things work")
"""Words that carry a question along and add little to it."""
TAKEN_FOR_GRANTED = _set(
    "business company firm meeting people presentation product session webinar"
)
"""Words that evidence tends to leave out: a slide says "Founded in 2011", and not of what."""

COLOURS = _set(
    "beige black blue brown gold gray green grey maroon navy orange pink purple red silver tan "
    "teal white yellow"
)
PEOPLE = _set(
    "baby boy child children cyclist driver girl guy kid lady man men pedestrian people person "
    "rider woman women worker"
)
THINGS = PEOPLE | _set(
    "aeroplane airplane ambulance animal backpack bag ball bear bed bench bicycle bike bird boat "
    "book bottle box building bus cap car cat chair cigarette clock coat computer cone cow crane "
    "cup desk dog door dress elephant fire flag floor flower forklift glasses glove gun hat "
    "helmet horse jacket knife ladder laptop lorry mask motorbike motorcycle object phone plane "
    "rabbit shirt shoe smoke sofa suitcase table taxi train tree truck umbrella van vehicle vest "
    "wall weapon window"
)
"""The vision models know these, and only the picture counts: a caption's "dog" is no dog."""
WORDINGS = _set(
    "address amount code cost date deadline disclaimer disclosure discount fee investment message "
    "name notice number password percentage performance period policy price rate refund return "
    "statement term warning warranty"
)
"""Asked about one of these, only words count."""
SINGULARS = {"people": "person", "men": "man", "women": "woman", "children": "child"}
HAVING = {
    "wear": "wearing",
    "hold": "holding",
    "carry": "carrying",
    "ride": "riding",
    "use": "using",
    "push": "pushing",
}
PASSING = _set(
    "appear appears appeared arrive arrives come comes enter enters entered pass passes passed "
    "go goes drive drives drove walk walks walked"
)
"""Verbs that ask no more of one frame than that the thing is in it."""
NOUNS_IN_ING = _set(
    "building ceiling clothing crossing drawing heading meeting packaging painting parking railing "
    "rating ring scaffolding sling warning wing"
)

SYNONYMS = (
    "promise guarantee assure pledge",
    "fee charge cost price",
    "warning warn disclaimer caution",
    "return yield profit",
    "annual annually yearly year",
    "month monthly",
    "percent percentage",
    "client customer",
    "begin start",
    "buy purchase",
    "need require",
    "phone telephone",
    "website url",
    "colour color",
    "grey gray",
)
_COUNTING = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty"
)
NUMBERS = _COUNTING.split()
