from django.contrib import admin
from django.contrib.auth import views as auth
from django.urls import include, path, reverse_lazy
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from .accounts import emails, passwords, signing_in
from .operations import health

admin.site.site_header = admin.site.site_title = "Peerlight"
admin.site.site_url = reverse_lazy("peerlight:all_courses")  # type: ignore[assignment]

urlpatterns = [
    path("healthz", health.healthz, name="healthz"),
    path("readyz", health.readyz, name="readyz"),
    path("metrics", health.metrics, name="metrics"),
    path("accounts/sign-in/", signing_in.SignIn.as_view(), name="login"),
    path("accounts/sign-out/", auth.LogoutView.as_view(), name="logout"),
    path("accounts/sign-up/<slug:token>/", signing_in.sign_up, name="sign_up"),
    path("accounts/password/", passwords.ChangePassword.as_view(), name="change_password"),
    path("accounts/email/", emails.change_email, name="change_email"),
    path("accounts/email/<str:token>/", emails.confirm_email, name="confirm_email"),
    path("accounts/reset/", passwords.reset_password, name="reset_password"),
    path("accounts/reset/<uidb64>/<token>/", passwords.NewPassword.as_view(), name="new_password"),
    path(
        "accounts/reset/<int:teacher_id>/<uidb64>/<token>/",
        passwords.NewPassword.as_view(),
        name="new_password_by_teacher",
    ),
    path("admin/", admin.site.urls),
    path("api/schema/", SpectacularAPIView.as_view(), name="api_schema"),
    path("api/", SpectacularSwaggerSplitView.as_view(url_name="api_schema"), name="api_docs"),
    path("courses/<int:course_id>/people/<int:member_id>/password/", passwords.password_link, name="password_link"),
    path("", include("peerlight.urls")),
]
