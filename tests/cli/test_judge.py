import json
import subprocess
import sys

import av
import pytest

from voice_game.cli import judge
from voice_game.cli.main import create_parser
from voice_game.core.errors import UserError


@pytest.fixture
def run(capsys):
    def run(*arguments):
        judge.run(create_parser().parse_args(["judge", "--model", "base", *map(str, arguments)]))
        return capsys.readouterr().out

    return run


@pytest.fixture
def recording(tmp_path):
    path = tmp_path / "said.wav"
    subprocess.run(
        ["espeak-ng", "-v", "en-us", "-s", "150", "-w", path, "Is it an elephant?"], check=True
    )
    return path


@pytest.mark.parametrize(
    ("word", "option", "said", "verdict"),
    [
        ("flour", "--guess", "a flower?", "correct"),
        ("cat", "--guess", "catalog", "none"),
        ("lighthouse", "--clue", "it has a light", "part"),
        ("lighthouse", "--clue", "ships see it " * 100, "none"),
        ("lighthouse", "--clue", "", "none"),
    ],
)
def test_typed(run, word, option, said, verdict):
    assert run("--word", word, option, said).startswith(f"{verdict}: ")


def test_a_word_is_not_taken_for_the_file_of_that_name(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes").touch()
    assert run("--word", "note", "--guess", "notes").startswith("correct: ")


def test_typed_cases_load_no_recogniser():
    code = "import sys; from voice_game.cli.main import main; main(); print('numpy' in sys.modules)"
    command = [sys.executable, "-c", code, "judge", "--word", "cat", "--clue", "it purrs"]
    assert subprocess.check_output(command, text=True).split()[-1] == "False"


@pytest.mark.parametrize(
    ("suffix", "codec", "rate"),
    [
        ("m4a", "aac", 44100),
        ("mp3", "mp3", 22050),
        ("ogg", "libopus", 48000),
        ("flac", "flac", 96000),
    ],
)
def test_any_common_format(run, recording, suffix, codec, rate):
    path = recording.with_suffix(f".{suffix}")
    with av.open(recording) as source, av.open(path, "w") as copy:
        stream = copy.add_stream(codec, rate, layout="stereo")
        for frame in [*source.decode(audio=0), None]:
            copy.mux(stream.encode(frame))
    assert run("--word", "elephant", "--guess", path).startswith("correct: ")


def test_a_batch_gets_one_line_for_each_case(run, recording, tmp_path):
    cases = [
        {"word": "elephant", "role": "clue", "audio": str(recording)},
        {"word": "shoe horn", "role": "clue", "text": "it helps with tight shoes"},
        {"word": "walrus", "role": "guess", "audio": str(recording)},
        {"word": "elephant", "role": "room", "audio": str(recording)},
        {"word": "elephant", "role": "clue", "audio": str(recording)},
    ]
    batch = tmp_path / "cases.jsonl"
    batch.write_text("".join(f"{json.dumps(case)}\n\n" for case in cases))
    answers = [json.loads(line) for line in run("--batch", batch).splitlines()]
    assert [answer["verdict"] for answer in answers] == ["part", "part", "none", "correct", "part"]
    assert ["at" in answer for answer in answers] == [True, False, False, True, True]
    assert answers[0] == answers[-1]


@pytest.mark.parametrize(
    "line",
    [
        b"{",
        b"[]",
        b"\xff\xfe",
        b'{"word": "cat", "role": "cheer", "text": "go"}',
        b'{"word": "cat", "role": "guess"}',
        b'{"word": " ", "role": "guess", "text": "cat"}',
        b'{"word": "cat", "role": "guess", "audio": "missing.wav"}',
        b'{"word": "cat", "role": "guess", "audio": "a\\u0000b"}',
        pytest.param(b'{"more": ' + b"[" * 100_000, id="deep"),
    ],
)
def test_a_broken_line_is_named(run, tmp_path, line):
    batch = tmp_path / "cases.jsonl"
    batch.write_bytes(b'{"word": "cat", "role": "guess", "text": "cat"}\n' + line)
    with pytest.raises(UserError, match="Line 2"):
        run("--batch", batch)


@pytest.mark.parametrize("content", [None, b"", b"not sound at all"])
def test_a_missing_or_broken_recording_is_refused(run, tmp_path, content):
    path = tmp_path / "clue.wav"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(UserError, match=r"clue\.wav"):
        run("--word", "cat", "--clue", path)
