"""A search over speech, on-screen text and appearance, or over subtitles alone."""

from collections.abc import Sequence
from typing import Protocol

from videoseek.evidence import Leads, Span
from videoseek.index.appearance import appearance_leads
from videoseek.index.passages import rows_of, speech_leads, spoken, text_leads
from videoseek.index.ranking import ranked
from videoseek.index.shelf import Shelf
from videoseek.media.cues import Cue
from videoseek.models.local.embedders import picture_embedder, sentence_embedder
from videoseek.models.local.query import parse
from videoseek.models.local.subject import with_article
from videoseek.progress import Progress

_NO_SUBTITLES = "There are no subtitles, so speech was not searched."
_NO_MODELS = "Only the subtitles were searched: on-screen text and appearance need the local extra."


class Searcher(Protocol):
    def search(self, text: str, span: Span, limit: int) -> Leads: ...


class SubtitleSearcher:
    def __init__(self, cues: Sequence[Cue]) -> None:
        self._cues = cues

    def search(self, text: str, span: Span, limit: int) -> Leads:
        query = parse(text)
        return Leads(
            leads=ranked(query, [speech_leads(query, self._cues, None, span)], limit),
            notes=(_NO_MODELS,) if self._cues else (_NO_MODELS, _NO_SUBTITLES),
        )


class FullSearcher:
    def __init__(
        self, shelf: Shelf, cues: Sequence[Cue], duration: float, progress: Progress
    ) -> None:
        self._cues = cues
        self._duration = duration
        self._pictures = picture_embedder(progress)
        self._sentences = sentence_embedder(progress)
        self._catalogue = shelf.catalogue()
        self._shown = shelf.meanings(rows_of(self._catalogue.screens) or [""])
        self._spoken = shelf.meanings([spoken(cue) for cue in cues]) if cues else self._shown[:0]

    def search(self, text: str, span: Span, limit: int) -> Leads:
        query, catalogue, duration = parse(text), self._catalogue, self._duration
        [meaning] = self._sentences.sentences([query.gist])
        description = query.text
        if subject := query.subject:
            # To the model, "without a helmet" looks like a helmet.
            description = with_article(subject.thing if subject.lacks_item else subject.singular)
        fits = self._pictures.log_odds(catalogue.vectors, description)
        shown = (self._shown @ meaning).tolist()[: len(rows_of(catalogue.screens))]
        sources = (
            speech_leads(query, self._cues, (self._spoken @ meaning).tolist(), span),
            text_leads(query, catalogue.screens, shown, span, duration),
            appearance_leads(catalogue, fits, span, duration),
        )
        return Leads(
            leads=ranked(query, sources, limit),
            frames_indexed=catalogue.frames,
            notes=() if self._cues else (_NO_SUBTITLES,),
        )
