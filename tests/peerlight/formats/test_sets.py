import pytest

from peerlight.formats.answer_sets import AnswerSet
from peerlight.formats.errors import InputError
from peerlight.formats.vote_sets import Pair, Review, Topic, VoteSet

REVIEWS = "topic,voter,own,shown,chosen,same,transition\n"


def folder_of(tmp_path, **files):
    for name, content in files.items():
        (tmp_path / f"{name}.csv").write_text(content)
    return tmp_path


def test_pairs_are_enough(tmp_path):
    votes = VoteSet(folder_of(tmp_path, pairs="topic,winner,loser,transition\nt,a,b,WR\n"))
    assert (votes.pairs, votes.reviews, votes.topic("t")) == ([Pair("t", "a", "b", "", "wr")], [], Topic("t"))


def test_the_rows_of_a_review_are_gathered_in_page_order(tmp_path):
    votes = VoteSet(folder_of(tmp_path, reviews=REVIEWS + "t,v,me,b,a,0,rr\nt,w,x,a,x,1,\nt,v,me,a,a,1,rr\n"))
    assert votes.reviews == [
        Review("t", "v", "me", ("b", "a"), (False, True), "a", "rr"),
        Review("t", "w", "x", ("a",), (True,), "x", ""),
    ]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"pairs": "topic,winner,loser\nt,a,a\n"}, "line 2: 'a' is both"),
        ({"pairs": "topic,winner,loser\nt,a,b\nT,a,c\n"}, "line 3: topic 'T' looks like 't'"),
        ({"pairs": "topic,winner,loser\nt,a,\n"}, "line 2: loser is empty"),
        ({"pairs": "topic,winner,loser,transition\nt,a,b,up\n"}, "line 2: transition must be"),
        ({"pairs": "topic,winner,loser\nt,a,b\n", "texts": "topic,id,text\nt,a,x\n"}, "has no id 'b'"),
        ({"pairs": "topic,winner,loser\n", "texts": "topic,id,text\nt,a,x\nt,a,y\n"}, "already appeared on line 2"),
        ({"reviews": REVIEWS + "t,v,me,a,z,0,\n"}, "neither the voter's own nor"),
        ({"reviews": REVIEWS + "t,v,me,a,a,0,\nt,v,me,b,b,0,\n"}, "line 3: own and chosen differ"),
    ],
)
def test_contradictory_votes_are_refused(tmp_path, files, message):
    votes = VoteSet(folder_of(tmp_path, **files))
    with pytest.raises(InputError, match=message):
        votes.pairs + votes.reviews


def test_an_empty_outcome_is_one_to_predict(tmp_path):
    answers = AnswerSet(folder_of(tmp_path, responses="student,question,correct\ns,q,1.0\ns,r,FALSE\ns,t,\n"))
    assert [response.correct for response in answers.responses] == [True, False, None]
    assert answers.highlights == []


def test_a_highlight_of_an_unknown_sentence_is_refused(tmp_path):
    files = {"sentences": "section,sentence,text\nx,1,Hi.\n", "highlights": "student,section,sentence\ns,x,2\n"}
    with pytest.raises(InputError, match=r"line 2: sentences\.csv has no section 'x', sentence '2'"):
        _ = AnswerSet(folder_of(tmp_path, **files)).highlights
