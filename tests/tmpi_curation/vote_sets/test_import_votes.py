import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from peerlight.courses.models import Course, Question
from peerlight.jobs.running import run_waiting_jobs
from tests.classroom import RIGHT_TEXTS, WRONG_TEXTS, make_user, signed_in
from tmpi_curation.models import Explanation, ImportedPair, Review
from tmpi_curation.reports.question.choosing import choose_asking
from tmpi_curation.reports.question.contents import report_on

pytestmark = pytest.mark.django_db

TEXTS = "topic,id,text\n" + "".join(
    f't,{name},"{text}"\n' for name, text in zip("abcde", RIGHT_TEXTS[:3] + WRONG_TEXTS[:2], strict=True)
)


def load(folder, **files):
    for name, content in files.items():
        (folder / f"{name}.csv").write_text(content)
    call_command("import_votes", str(folder), course="Votes")
    run_waiting_jobs(["refit_course"])
    return report_on(choose_asking(Question.objects.get(), {}).asking)


def counts(report):
    return {transition.name: transition.students for transition in report.transitions if transition.students}


def test_pairs_are_ranked_and_a_second_import_adds_nothing(tmp_path):
    pairs = "topic,winner,loser,voter,transition\nt,b,a,v1,rr\nt,b,d,v2,wr\nt,b,c,v3,wr\nt,b,e,v3,wr\n"
    for _ in range(2):
        report = load(tmp_path, texts=TEXTS, pairs=pairs, topics="topic,prompt\nt,Is <b> a*b*c in $x_1$?\n")
        assert counts(report) == {"right_peer": 1, "wrong_right": 2}
        assert report.best[0].explanations[0].imported_id == "b"
        assert (Explanation.objects.count(), ImportedPair.objects.count()) == (5, 4)
    assert report.asking.question.version.stem == r"Is \<b\> a\*b\*c in $x_1$?"


def test_reviews_keep_what_was_shown(tmp_path):
    reviews = "topic,voter,own,shown,chosen,same,transition\nt,v,d,e,a,1,wr\nt,v,d,a,a,0,wr\nt,w,b,a,b,1,rr\n"
    assert counts(load(tmp_path, texts=TEXTS, reviews=reviews)) == {"wrong_right": 1, "right_own": 1}
    assert [item.explanation.imported_id for item in Review.objects.get(imported_voter="v").shown.all()] == ["e", "a"]


def test_a_bad_set_changes_nothing(tmp_path):
    with pytest.raises(CommandError, match=r"pairs\.csv, line 3: texts\.csv has no id 'z'"):
        load(tmp_path, texts=TEXTS, pairs="topic,winner,loser\nt,a,b\nt,a,z\n")
    assert not Course.objects.exists()


def test_the_real_votes_load(shared_data):
    call_command("import_votes", str(shared_data / "votes/mydalite"), course="Real votes")
    assert (Question.objects.count(), ImportedPair.objects.count()) == (78, 6130)


def test_the_validity_page_gives_a_verdict_only_with_enough_votes(tmp_path):
    admin = signed_in(make_user(is_superuser=True))
    texts = "topic,id,text,reference\nt,a,one,3\nt,b,one two,2\nt,c,one two three,1\n"
    votes = "".join(f"t,{winner},{loser},v{n},rr\n" for n in range(20) for winner, loser in ("ab", "bc", "ac"))
    course = load(tmp_path, texts=texts, pairs="topic,winner,loser,voter,transition\n" + votes).asking.question.course
    page = admin.get(reverse("peerlight:validity", args=[course.pk])).text
    assert "got 100% of 60 pairs right. Picking the longer text got 0%" in page
    assert "Mean correlation" in page
    assert "<svg" in admin.get(reverse("peerlight:validity_plot", args=[course.pk])).text
    assert "too few votes" in admin.get(reverse("peerlight:validity", args=[Course.objects.create().pk])).text
