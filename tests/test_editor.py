"""The editor's steps, its saved file, and the commands that read that."""

import errno
import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from serving import Tab, editing

from manli.errors import InputError, UsageError
from manli.formats import read_records
from manli.server.editor.drafts import Choice, Draft
from manli.server.editor.mending import corrected, solved_afresh
from manli.server.jobs import Jobs

ROWS = [
    "same\tAnn left.\tAnn left.",
    "storm\tThousands of homes lost power.\tMany houses had no electricity.",
    "dogs\tThe dog saw the dog.\tThe dog slept.",
    "café\tRenée do n't like it.\tShe hates “it”.",
]
SOURCE, TARGET = "The old firm sold two vans to Bob.", "Bob bought the vans from a company."


@pytest.fixture(scope="module")
def jobs():
    return Jobs("classic", None)


@pytest.fixture
def files(tmp_path):
    (path := tmp_path / "pairs.tsv").write_text("\n".join(["id\tsource\ttarget", *ROWS]), "utf-8")
    return path, tmp_path / "corrected.jsonl"


@pytest.fixture
def tab(jobs, files):
    with editing(jobs, *files) as tab:
        yield tab


def saved(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


links = st.tuples(st.integers(0, 8), st.integers(0, 7))
tokens = st.frozensets(st.integers(0, 7), min_size=1, max_size=3)
kinds = st.sampled_from(["sure", "possible", "unlink"])


@settings(max_examples=25)
@given(links, st.sets(links, max_size=4))
def test_a_choice_that_can_be_a_demand_gives_that_optimum(load, wanted, unwanted):
    aligner, unwanted = load("classic", constraints=()), unwanted - {wanted}
    barred = Draft(forbidden=frozenset(unwanted)).barred((9, 8))
    matches = aligner.open_pair(SOURCE, TARGET).matches({wanted}, barred)
    demanded = aligner.align(SOURCE, TARGET, require=[wanted], forbid=unwanted)
    assert {wanted}.union(*(match.links for match in matches)) == set(demanded.links)


@settings(max_examples=30)
@given(st.lists(st.builds(Choice, kinds, tokens, tokens, st.booleans()), max_size=5))
def test_the_user_is_right_whatever_the_shapes_and_constraints(classic, choices):
    pair, said = classic.open_pair(SOURCE, TARGET), {}
    draft = solved_afresh(pair, Draft())
    for choice in choices:
        draft = corrected(pair, draft, choice)
        if choice.only and choice.kind == "unlink":
            said |= {link: "unlink" for link in said if choice.touches(link)}
        said |= dict.fromkeys(choice.links, choice.kind)
        found = dict.fromkeys(draft.sure, "sure") | dict.fromkeys(draft.possible, "possible")
        assert {link: found.get(link, "unlink") for link in said} == said
        assert not any(draft.barred((9, 8))[link] for link in draft.links)
        assert Draft.from_json(json.loads(json.dumps(draft.to_json())), (9, 8)) == draft


def test_a_constraint_that_the_user_breaks_forces_no_other_link(classic):
    texts = "The cat slept.", "Prices rose in the spring."
    assert (1, 4) in classic.align(*texts, require=[(0, 3)]).links
    pair = classic.open_pair(*texts)
    matches = pair.matches({(0, 3)}, np.zeros(pair.texts.shape, bool))
    assert not any((1, 4) in match.links for match in matches)


def test_the_rest_is_solved_again(classic):
    pair = classic.open_pair("Dogs chase dogs", "Dogs follow dogs")
    first = solved_afresh(pair, Draft())
    assert {(0, 0), (2, 2)} <= first.sure
    for only in (False, True):
        swapped = corrected(pair, first, Choice("sure", frozenset({0}), frozenset({2}), only))
        assert swapped.sure - {(1, 1)} == {(0, 2), (2, 0)} and swapped.chosen == {(0, 2)}


def test_undo_and_redo_outlast_the_server(jobs, files):
    with editing(jobs, *files) as tab:
        tab.open(2)
        states = [tab.links(), tab.step("sure", [3, 4], [2, 3, 4]), tab.step("unlink", [5], [5])]
        assert tab.step("undo") == states[1]
    with editing(jobs, *files) as tab:
        assert tab.open()["id"] == "storm" and tab.links() == states[1]
        assert [tab.step(name) for name in ("redo", "undo", "undo")] == states[::-1]
        assert not tab.pair["can_undo"]
        tab.step("accept")
        assert not tab.pair["can_redo"]
    with editing(jobs, *files) as tab:
        assert tab.open()["id"] != "storm" and tab.list()["accepted"] == 1
        before = saved(files[1])[0]
        tab.step("accept")
        assert before in saved(files[1])


def test_a_files_own_links_stay_until_the_user_changes_them(jobs, files):
    files[0].write_text("source\ttarget\tlinks\nAnn saw Bob .\tBob saw Ann .\t0-0 1p1 2-2\n")
    with editing(jobs, *files) as tab:
        tab.open()
        assert tab.links(by="file") == {(0, 0), (1, 1), (2, 2)}
        assert tab.step("sure", [3], [3]) == {(0, 0), (1, 1), (2, 2), (3, 3)}
        assert tab.step("sure", [0], [2], only=True) == {(0, 2), (1, 1), (2, 0), (3, 3)}
        assert tab.links(kind="possible") == {(1, 1)}
        tab.step("solve")
        assert not tab.links(by="file") and tab.links(by="user") == {(0, 2), (3, 3)}
        assert tab.step("reset") == {(0, 0), (1, 1), (2, 2)}


def test_the_list_is_ordered_searched_and_counted(tab):
    def ids(**query):
        return [item["id"] for item in tab.list(**query)["items"]]

    shares = [item["certainty"] for item in tab.list()["items"]]
    assert shares == sorted(shares) and shares[0] < shares[-1]
    assert tab.open()["id"] == ids()[0] != "same"
    assert ids(order="input") == ["same", "storm", "dogs", "café"]
    assert ids(search="RENEE don’t") == ids(search='"it".') == ids(search="cafe") == ["café"]
    first, second, third, _ = (item["number"] for item in tab.list()["items"])
    tab.step("accept")
    assert ids(show="accepted") == ids()[:1] and ids(show="open") == ids()[1:]
    assert tab.open(first, move="previous") is None
    assert tab.open(first, move="next", show="open")["number"] == second
    assert tab.open(first, move="open", passed=[second])["number"] == third


def test_a_bad_pair_keeps_its_place(jobs, files):
    rows = [{"source": "a", "target": None}, {"source": "b " * 6000, "target": "b"}]
    rows.append({"source": "", "target": "c"})
    (path := files[0].with_suffix(".jsonl")).write_text("\n".join(map(json.dumps, rows)))
    with editing(jobs, path, files[1]) as tab:
        assert "line 1" in tab.open(1)["error"] and "--max-tokens" in tab.open(2)["error"]
        assert tab.list()["skipped"] == 2 and tab.open()["number"] == 3
        assert tab.send("sure", [0], [0]).status_code == 422
        tab.step("accept")
    assert [record.sure for record in read_records(files[1])] == [frozenset()]


def test_a_second_tab_cannot_overwrite_what_it_has_not_seen(tab, files):
    other = Tab(tab.http)
    tab.open(2), other.open(2)
    tab.step("sure", [0], [0])
    before, refused = files[1].read_bytes(), other.send("accept")
    assert (refused.status_code, refused.json()["pair"]) == (409, tab.pair)
    assert files[1].read_bytes() == before


def test_a_full_disk_loses_nothing(tab, files, monkeypatch):
    def fill(path, content):
        with open(path, "wb") as stream:
            stream.write(content[:10])
        raise OSError(errno.ENOSPC, "No space left on device")

    tab.open(2)
    tab.step("sure", [0], [0])
    before, shown = {path: path.read_bytes() for path in files[1].parent.iterdir()}, tab.pair
    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", fill)
        refused = tab.send("accept")
    assert refused.status_code == 507 and "No space left" in refused.text
    assert {path: path.read_bytes() for path in files[1].parent.iterdir()} == before
    assert tab.open(2) == shown
    tab.step("accept")
    assert saved(files[1])[0]["accepted"]


def test_neither_a_second_server_nor_another_program_is_overwritten(jobs, files):
    with editing(jobs, *files) as tab:
        with pytest.raises(UsageError, match="another manli serve"), editing(jobs, *files):
            pass
        tab.open(1)
        tab.step("accept")
        files[1].write_text(changed := json.dumps(saved(files[1])[0] | {"links": [[0, 1]]}))
        assert "another program changed" in tab.send("undo").text
        assert files[1].read_text() == changed
    with editing(jobs, *files) as tab:
        assert tab.open(1)["accepted"] and tab.links() == {(0, 1)}


def test_corrections_follow_their_pairs_and_refuse_another_input(jobs, files):
    with editing(jobs, *files) as tab:
        tab.open(2)
        made = tab.step("sure", [0], [0])
    files[0].write_text("\n".join(["id\tsource\ttarget", *ROWS[::-1]]), "utf-8")
    with editing(jobs, *files) as tab:
        assert (tab.open()["number"], tab.links()) == (3, made)
    files[0].write_text("\n".join(["id\tsource\ttarget", *ROWS[2:]]), "utf-8")
    with pytest.raises(InputError, match="line 1: .* another file"), editing(jobs, *files):
        pass


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        ("in.jsonl", "is also an input"),
        ("other.jsonl", "line 1: this is not a pair as manli serve saves it"),
        ("out.tsv", "saved as .jsonl"),
        ("missing/out.jsonl", "folder does not exist"),
    ],
)
def test_an_output_that_would_cost_something_is_refused(run, output, cause):
    for name in ("in.jsonl", "other.jsonl"):
        Path(name).write_text(row := '{"source": "a", "target": "b"}\n')
    outcome = run("serve in.jsonl --port 0 -o", output)
    assert outcome.status == 2 and cause in outcome.err
    assert Path("in.jsonl").read_text() == Path("other.jsonl").read_text() == row


def test_scoring_and_training_use_only_the_accepted_pairs(tab, files, run):
    tab.open(2)
    tab.step("sure", [0], [4], only=True)
    tab.open(3)
    model = tab.links()
    gold = tab.step("unlink", [5], [3])
    tab.step("possible", [2], [2])
    tab.step("accept")
    assert [(row["accepted"], row["links"] is None) for row in saved(files[1])] == [
        (False, True),
        (True, False),
    ]
    run("decode pairs.tsv --model classic -o all.pharaoh")
    run("decode corrected.jsonl --model classic -o saved.jsonl")
    share = pytest.approx(100 * len(gold & model) / len(model))
    for other in ("all.pharaoh", "saved.jsonl"):
        scores = json.loads(run("eval --json corrected.jsonl", other).out)
        assert (scores["pairs"], scores["precision"]) == (1, share)
        scores = json.loads(run("eval --json", other, "corrected.jsonl").out)
        assert (scores["pairs"], scores["recall"]) == (1, share)
    assert json.loads(run("eval --json corrected.jsonl corrected.jsonl").out)["f1"] == 100
    assert "skipped 1 of 2" in run("train corrected.jsonl --init classic --epochs 1 -o model").err
