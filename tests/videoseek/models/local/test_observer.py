import os
import subprocess
import sys
from io import BytesIO

import pytest

from fixtures.slides import Slide, draw_slide
from videoseek.errors import RunError
from videoseek.evidence import Look, Span
from videoseek.media.cues import Cue
from videoseek.models.local.observer import LocalObserver
from videoseek.models.local.weights import Weights
from videoseek.progress import silent


def look(tool, query, subtitles=()):
    return Look(tool=tool, query=query, span=Span(0, 9), stills=(), subtitles=subtitles)


def test_importing_the_local_path_loads_no_model_library():
    code = (
        "import sys, videoseek.index, videoseek.models.guided, videoseek.models.local.observer;"
        "print(*{'torch', 'transformers', 'rapidocr', 'av'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], env=os.environ).strip() == b""


def test_a_failed_download_is_one_sentence_with_a_stable_code(monkeypatch):
    hub = pytest.importorskip("huggingface_hub")

    def unreachable(*_, **__):
        raise ConnectionError

    monkeypatch.setattr(hub, "hf_hub_download", unreachable)
    with pytest.raises(RunError, match="could not be downloaded") as failure:
        Weights("nobody/nothing", ()).download(silent)
    assert failure.value.code == "model_unavailable"


@pytest.mark.parametrize(
    ("claim", "found"),
    [
        ('The host says "cannot promise a return"', "yes"),
        ('The host says "I promise a return"', "no"),
        ("The host promises a return.", "no"),
    ],
)
def test_a_claim_about_speech_is_held_to_the_cited_words(claim, found):
    cues = (Cue(start=1, end=3, text="We cannot promise a return."),)
    assert LocalObserver(silent).examine_speech(look("verify", claim, cues))[0] == found


@pytest.mark.slow
@pytest.mark.local_models
@pytest.mark.parametrize(
    ("tool", "query", "found", "in_note"),
    [
        ("focus", "What is the annual fee?", "yes", "1.5%"),
        ("focus", "What colour is the car?", "no", "car"),
        ("focus", "Is there a dog?", "no", "dog"),
        ("focus", "How much does it cost each year?", "yes", "1.5%"),
        ("focus", "What is the entry fee?", "no", ""),
        ("sweep", "Is a fee waiver shown?", "unsure", ""),
        ("overview", "Anything?", "yes", "Fees and terms"),
        ("verify", 'The screen reads "Annual fee: 1.5%"', "yes", "1.5%"),
        ("verify", "The annual fee is 2.5%.", "no", ""),
    ],
)
def test_a_slide_gives_what_it_shows_and_nothing_else(tool, query, found, in_note):
    pytest.importorskip("torch")
    slide = Slide("Fees and terms", ("Annual fee: 1.5%", "There is a dog in this picture"))
    jpeg = BytesIO()
    draw_slide(slide, "Oak Fund", "navy").save(jpeg, "JPEG")
    verdict, note = LocalObserver(silent).examine(jpeg.getvalue(), look(tool, query))
    assert verdict == found
    assert in_note in note
