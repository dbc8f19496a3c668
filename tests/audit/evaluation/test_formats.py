import csv
import json

import pytest
from arro3.core import Array, DataType, Table, list_array
from arro3.io import write_parquet

from audit.evaluation.files.formats import read_questions
from audit.evaluation.files.library import Library
from audit.evaluation.files.subtitles import read_cues
from audit.evaluation.question import Question
from videoseek.errors import BadInputError

ASKED, OPTIONS = "What passes?", ["A car", "A van, or Ann's bus", "A tram"]
LETTERED = [f"{letter}. {text}" for letter, text in zip("ABC", OPTIONS, strict=True)]
IN_FULL = "What passes?\n(A) A car\n(B) A van, or Ann's bus\n(C) A tram"
OWN = {"id": 7, "video": "clip", "question": ASKED, "options": OPTIONS, "answer": OPTIONS[1]}
ROWS = {
    "VideoSeek": OWN | {"type": "count"},
    "Video-MME": {
        "video_id": "001",
        "videoID": "clip",
        "question_id": "7",
        "task_type": "count",
        "question": ASKED,
        "options": LETTERED,
        "answer": "B",
    },
    "LongVideoBench": {
        "id": "7",
        "video_path": "clip",
        "question": ASKED,
        "candidates": OPTIONS,
        "correct_choice": 1,
        "question_category": "count",
    },
    "Video-Holmes": {
        "video ID": "clip",
        "Question ID": 7,
        "Question Type": "count",
        "Question": ASKED,
        "Options": dict(zip("ABC", OPTIONS, strict=True)),
        "Answer": "B",
    },
    "CG-Bench": {
        "qid": 7,
        "video_uid": "clip",
        "question": ASKED,
        "choices": OPTIONS,
        "answer": OPTIONS[1],
        "right_answer": "B",
        "sub_category": "count",
    },
}
READ = Question(id="7", video="clip", text=IN_FULL, answer="B", types=("count",))


@pytest.fixture
def read(tmp_path):
    def written(*rows, suffix=".jsonl"):
        path = tmp_path / f"questions{suffix}"
        with path.open("w", newline="") as file:
            if suffix == ".json":
                json.dump(rows, file, indent=2)
            elif suffix == ".jsonl":
                file.writelines(json.dumps(row) + "\n" for row in rows)
            else:
                table = csv.DictWriter(file, rows[0], delimiter="\t" if suffix == ".tsv" else ",")
                table.writeheader()
                table.writerows(rows)
        return read_questions(path)

    return written


@pytest.mark.parametrize("suffix", [".json", ".jsonl", ".csv", ".tsv"])
@pytest.mark.parametrize("name", ROWS)
def test_each_format_gives_the_same_question_in_each_kind_of_file(read, name, suffix):
    questions = read(ROWS[name], suffix=suffix)

    assert (questions.format, questions.questions) == (name, (READ,))


def test_video_mme_is_read_from_parquet(tmp_path):
    row, text = ROWS["Video-MME"], DataType.string()
    columns = {name: Array([row[name]], text) for name in row if name != "options"}
    columns["options"] = list_array(Array([0, 3], DataType.int32()), Array(LETTERED, text))
    write_parquet(Table.from_pydict(columns), tmp_path / "test.parquet")

    assert read_questions(tmp_path / "test.parquet").questions == (READ,)


def test_options_that_numpy_printed_are_not_joined(read):
    row = ROWS["Video-MME"] | {"options": "[" + "\n ".join(map(repr, LETTERED)) + "]"}

    assert read(row, suffix=".csv").questions == (READ,)


def test_longvideobench_may_have_a_column_for_each_option(read):
    columns = {f"option{n}": text for n, text in enumerate([*OPTIONS, "N/A", "N/A"])}

    assert read(ROWS["LongVideoBench"] | {"candidates": None} | columns).questions == (READ,)


@pytest.mark.parametrize(
    ("reference", "evidence"),
    [
        ("100:05-101:00", ((6005, 6061),)),
        ("00:20-00:10", ((10, 21),)),
        ("00:15-00:15", ((15, 16),)),
        ("00:15-None", ()),
        (None, ()),
    ],
)
def test_lvbench_spans_are_read_as_they_come(read, reference, evidence):
    question = {"uid": "7", "question": IN_FULL, "answer": "B", "question_type": ["count"]}
    row = {"key": "clip", "type": "tv", "qa": [question | {"time_reference": reference}]}

    assert read(row).questions == (READ.but(evidence=evidence),)


def test_cg_bench_keeps_every_clue(read):
    row = ROWS["CG-Bench"] | {"clue_intervals": [["8", "11"], [44, 40]]}

    assert read(row, suffix=".tsv").questions[0].evidence == ((8, 11), (40, 44))


def test_names_and_numbers_may_be_spelled_as_a_spreadsheet_leaves_them(read):
    row = ROWS["VideoSeek"] | {"id": 7.0, "was right": "TRUE"}

    questions = read({name.title(): value for name, value in row.items()}).questions

    assert questions == (READ.but(was_right=True),)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_table_reads_the_same_in_each_encoding_of_a_spreadsheet(tmp_path, encoding):
    asked = "Which café’s sign is shown?"
    (tmp_path / "q.csv").write_text(f"video,question,answer\nclip,{asked},Zoë’s", encoding)

    assert read_questions(tmp_path / "q.csv").questions[0].text == asked


def test_a_list_inside_a_question_is_not_taken_for_its_options(read):
    [question] = read(OWN | {"question": "In which order?\n(a) Rain.\n(b) Sun."}).questions

    assert list(question.choices.values()) == OPTIONS


@pytest.mark.parametrize("given", [[131, 140], [[131, 140]], "2:11-2:20", [["2:11", "2:20"]]])
def test_evidence_may_be_seconds_or_times(read, given):
    assert read(OWN | {"evidence": given}).questions[0].evidence == ((131, 140),)


@pytest.mark.parametrize(
    ("rows", "phrase"),
    [
        ([OWN, OWN], "'7' twice"),
        ([OWN | {"answer": "D"}], "none of its options"),
        ([OWN | {"options": "red"}], "no list"),
        ([OWN | {"evidence": [[9, 3]]}], "no span"),
        ([OWN | {"evidence": 5}], "malformed"),
        ([OWN | {"control": "8"}], "no question '8'"),
        ([OWN | {"was_right": "maybe"}], "was_right"),
        ([OWN, {"video": "clip", "question": ASKED}], "Question 2 .* 'answer' is missing"),
        ([ROWS["LongVideoBench"] | {"correct_choice": None}], "'correct_choice' is missing"),
        ([{"prompt": ASKED}], "no known format"),
        ([[3]], "without fields"),
        ([[]], "no questions"),
    ],
)
def test_a_bad_file_is_refused_with_its_fault(read, rows, phrase):
    with pytest.raises(BadInputError, match=phrase):
        read(*rows)


@pytest.mark.parametrize(
    ("name", "data", "phrase"),
    [
        ("q.jsonl", json.dumps(OWN).encode() + b"\n{oops}", "line 2"),
        ("q.csv", b"video,question,answer\nclip,Red, or blue?,red", "line 2 has more cells"),
        ("q.csv", b"\xff\xfe", "no questions"),
        ("q.parquet", b"PAR1", "no whole Parquet"),
    ],
)
def test_a_damaged_file_is_refused(tmp_path, name, data, phrase):
    (tmp_path / name).write_bytes(data)

    with pytest.raises(BadInputError, match=phrase):
        read_questions(tmp_path / name)


@pytest.mark.parametrize(
    "lines",
    [
        [{"timestamp": [1, 2], "text": "Before."}, {"timestamp": [105, None], "text": " Hello."}],
        [{"timestamp": [105, float("nan")], "text": "Hello."}],
        [{"start": "00:01:45.000", "end": "00:02:40.000", "line": "Hello."}],
    ],
)
def test_json_subtitles_move_to_the_clock_of_the_video(tmp_path, lines):
    (tmp_path / "clip.json").write_text(json.dumps(lines))

    [cue] = read_cues(tmp_path / "clip.json", offset=100, duration=60)

    assert (cue.start, cue.end, cue.text) == (5, 60, "Hello.")


def test_files_are_found_under_their_folder_and_nowhere_else(tmp_path):
    for name in ("set/data/clip.mkv", "set/subtitle/clip.srt", "private.mp4"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    library = Library(tmp_path / "set")

    assert library.video(READ) == tmp_path / "set/data/clip.mkv"
    assert library.subtitles(READ) == tmp_path / "set/subtitle/clip.srt"
    assert library.video(READ.but(video="../private.mp4")) is None
