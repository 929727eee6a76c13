from django.urls import path

from tmpi_curation.selection import endpoints

in_course_api = [path("ranking/", endpoints.RankingSettings.as_view(), name="api_ranking_settings")]
