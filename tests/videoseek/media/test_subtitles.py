import pytest

from fixtures.remuxed import add_subtitle_packets, combine
from videoseek.errors import BadInputError
from videoseek.media import Video, limits, read_subtitles

SRT = """1
00:00:01,000 --> 00:00:02,500
<i>Wear your</i>
{\\an8}<font color="red">badge</font> &amp; smile

2
01:00:03,000 --> 01:00:04,000 X1:10 X2:20
1984
"""
WEBVTT = """WEBVTT

STYLE
::cue { color: red }

intro-1
00:01.000 --> 00:02.500 align:start
<v.loud Ana Ruiz><c.red>Wear your</c>
badge &amp; smile</v>

NOTE not speech

7f3a/12-0
01:00:03.000 --> 01:00:04.000
1984
"""
ASS = """[Script Info]
ScriptType: v4.00+

[V4+ Styles]

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Dialogue: 0,1:00:03.00,1:00:04.00,Default,,0,0,0,,1984
Comment: 0,0:00:00.00,0:00:01.00,Default,,0,0,0,,not speech
Dialogue: 0,0:00:00.00,0:00:01.00,Default,,0,0,0,,{\\p1}m 0 0 l 9 9{\\p0}
Dialogue: 0,0:00:01.00,0:00:02.50,Default,Ana Ruiz,0,0,0,,{\\i1}Wear your\\Nbadge & smile
"""
SSA = ASS.replace("v4.00+", "v4.00").replace("V4+", "V4").replace(": 0,", ": Marked=0,")
TTML = """<?xml version="1.0" encoding="UTF-8"?>
<tt xmlns="http://www.w3.org/ns/ttml" xmlns:ttm="http://www.w3.org/ns/ttml#metadata"
    xmlns:ttp="http://www.w3.org/ns/ttml#parameter" ttp:frameRate="24" ttp:tickRate="1000">
  <head><ttm:agent xml:id="a"><ttm:name>Ana Ruiz</ttm:name></ttm:agent></head>
  <body>
    <div><p begin="1000t" end="00:00:02:12" ttm:agent="a">
      <span>Wear your</span><br/>badge &amp; smile</p></div>
    <div begin="1h"><p begin="3s" dur="1000ms">1984</p></div>
  </body>
</tt>
"""
FORMATS = {"srt": SRT, "vtt": WEBVTT, "ass": ASS, "ssa": SSA, "ttml": TTML}


@pytest.fixture
def read(tmp_path):
    def read_text(text, encoding="utf-8"):
        (tmp_path / "words.txt").write_bytes(text.encode(encoding))
        return read_subtitles(tmp_path / "words.txt")

    return read_text


def srt_of(*lines):
    return "".join(
        f"{n + 1}\n00:{n // 60:02}:{n % 60:02},000 --> 00:{n // 60:02}:{n % 60:02},999\n{line}\n\n"
        for n, line in enumerate(lines)
    )


def texts(cues):
    return [cue.text for cue in cues]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("kind", FORMATS)
def test_every_format_gives_words_and_speakers_without_markup(read, kind, newline, encoding):
    cues = read(FORMATS[kind].replace("\n", newline), encoding)
    assert [(cue.start, cue.end, cue.text, cue.speaker) for cue in cues] == [
        (1, 2.5, "Wear your badge & smile", None if kind == "srt" else "Ana Ruiz"),
        (3603, 3604, "1984", None),
    ]


@pytest.mark.parametrize(
    ("encoding", "line"),
    [
        ("cp1252", "L’été dernier, où étiez-vous ? À côté de la forêt, près du château."),
        ("cp1251", "Пожалуйста, носите пропуск после вторых ворот. Исключений нет."),
        ("shift_jis", "二番目の門を過ぎたら、必ずバッジを着けてください。"),
        ("gb18030", "经过第二道门以后，请务必佩戴您的胸牌，没有例外。"),
    ],
)
def test_legacy_code_pages_are_read(read, encoding, line):
    assert texts(read(srt_of(line, line), encoding)) == [line, line]


def test_an_accent_late_in_a_long_file_is_kept(read):
    assert read(srt_of(*["word " * 30] * 2000, "à bientôt, Zoë"))[-1].text == "à bientôt, Zoë"


def test_what_looks_the_same_is_spelled_the_same(read):
    [cue] = read(srt_of("<v Ana\u00a0Ruiz>\x1b[32mcafe\u0301\u00a0 noir\x00"))
    assert (cue.speaker, cue.text) == ("Ana Ruiz", "café noir")


def test_angle_brackets_that_are_not_markup_stay(read):
    assert texts(read(srt_of("if a < b --> stop <inaudible>"))) == ["if a < b --> stop <inaudible>"]


def test_cues_with_no_blank_line_between_them_keep_their_numbers_out_of_the_text(read):
    assert texts(read(srt_of("one", "two").replace("\n\n", "\n"))) == ["one", "two"]


def test_two_voices_in_one_cue_become_two_cues(read):
    cues = read("WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ana>Ready?\n<v Bo>Yes.\n")
    assert [(cue.speaker, cue.text) for cue in cues] == [("Ana", "Ready?"), ("Bo", "Yes.")]


@pytest.mark.parametrize("word_time", ["<00:00:00.500>", ""])
def test_rolling_captions_give_each_line_once_and_a_real_repeat_twice(read, word_time):
    said = ["mind the step", "and the door", "thank you", "thank you"]
    text = "WEBVTT\n\n"
    for n, (before, line) in enumerate(zip([" ", *said], said, strict=False)):
        text += f"00:0{n}.000 --> 00:0{n}.990\n{before}\n{line}{word_time}\n\n"
        text += f"00:0{n}.990 --> 00:0{n + 1}.000\n{line}\n \n\n"
    assert [(cue.start, cue.text) for cue in read(text)] == list(enumerate(said))


def test_repeats_in_ordinary_subtitles_stay(read):
    assert texts(read(srt_of("No.", "No.", "No.", "Yes."))) == ["No.", "No.", "No.", "Yes."]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("WEBVTT\n", "No cue was found"),
        ("A transcript with no times.", "No cue was found"),
        (srt_of("<i></i>"), "No cue was found"),
        (SRT.replace("01:00:04,000", "soon"), "Line 7 of words.txt has unreadable times"),
        (ASS.replace("1:00:03.00", "soon"), "not valid ASS"),
        (TTML[:-20], "not valid TTML"),
        (TTML.replace("3s", "soon"), "'soon' is not a time"),
        ('<!DOCTYPE tt [<!ENTITY e SYSTEM "other.txt">]><tt><p>&e;</p></tt>', "not valid TTML"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_that_yields_no_cue_is_refused_and_not_taken_for_silence(read, text, message):
    with pytest.raises(BadInputError, match=message):
        read(text)


def test_too_many_cues_are_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CUES", 2)
    assert len(read(srt_of("a", "b"))) == 2
    with pytest.raises(BadInputError, match="over the limit of 2 cues"):
        read(srt_of("a", "b", "c"))


@pytest.mark.parametrize("kind", ["srt", "vtt", "ass"])
def test_a_matroska_text_track_reads_like_its_file(tmp_path, clip, kind):
    words = tmp_path / f"words.{kind}"
    # FFmpeg's reader, which copies the cues in, stops at a style block.
    words.write_text(FORMATS[kind].replace("STYLE\n::cue { color: red }\n", ""))
    with Video.open(combine(tmp_path / "v.mkv", [clip, words])) as video:
        assert video.cues() == read_subtitles(words)


def test_an_mp4_text_track_is_read(tmp_path, clip):
    payloads = [b"\x00\x05hello", b"\x00\x05Zo\xc3\xab!"]
    with Video.open(add_subtitle_packets(clip, tmp_path / "v.mp4", "mov_text", payloads)) as video:
        assert [(cue.start, cue.text) for cue in video.cues()] == [(0, "hello"), (1, "Zoë!")]


def test_a_video_without_a_track_has_no_cues(clip):
    with Video.open(clip) as video:
        assert video.cues() == []


@pytest.mark.parametrize(
    ("codec", "message"), [("dvdsub", "bitmap pictures, not text"), ("subrip", "No cue was found")]
)
def test_a_track_that_gives_no_words_is_said_so(tmp_path, clip, codec, message):
    path = add_subtitle_packets(clip, tmp_path / "v.mkv", codec, [b" "])
    with Video.open(path) as video, pytest.raises(BadInputError, match=message):
        video.cues()
