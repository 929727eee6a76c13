from typing import Any

from rest_framework import serializers
from rest_framework.generics import RetrieveUpdateAPIView

from peerlight.courses.web.access import TEACHERS
from peerlight.courses.web.endpoints import WITHOUT_PUT, CourseEndpoint
from peerlight.courses.writes.basis_serializers import BasedSerializer
from tmpi_curation.models import CourseRanking
from tmpi_curation.ranking.methods import METHODS
from tmpi_curation.ranking.showing.shortlist import POLICIES
from tmpi_curation.selection.choosing import choose_ranking


class RankingSettingsSerializer(BasedSerializer):
    policy = serializers.ChoiceField(list(POLICIES), help_text="Which explanations students see.")
    method = serializers.ChoiceField(list(METHODS), help_text="How votes become a ranking.")


class RankingSettings(CourseEndpoint, RetrieveUpdateAPIView):
    """How a course ranks and chooses explanations."""

    roles = TEACHERS
    serializer_class = RankingSettingsSerializer
    http_method_names = WITHOUT_PUT

    def get_object(self) -> CourseRanking:
        return CourseRanking.of(self.member.course_id)

    def perform_update(self, serializer: Any) -> None:
        serializer.instance = choose_ranking(self.member.course_id, serializer.validated_data)
