"""The routes."""

from django.urls import path

from pubwatch.service.web.accounts import entering, health, operating, passwords, preferences

urlpatterns = [
    path("login", entering.log_in, name="login"),
    path("logout", entering.log_out, name="logout"),
    path("password", passwords.ask_for_link, name="reset-password"),
    path("password/<str:key>", passwords.follow_link, name="set-password"),
    path("settings", preferences.settings_page, name="settings"),
    path("settings/password", passwords.change, name="change-password"),
    path("settings/feed", preferences.make_feed_link, name="make-feed-link"),
    path("settings/tokens", preferences.make_token, name="make-token"),
    path("settings/tokens/<int:id_>/revoke", preferences.revoke_token, name="revoke-token"),
    path("unsubscribe/<str:secret>", preferences.unsubscribe, name="unsubscribe"),
    path("users", operating.users_page, name="users"),
    path("users/<int:id_>/invite", operating.invite_again, name="invite-again"),
    path("users/<int:id_>/remove", operating.remove, name="remove-user"),
    path("health", health.health, name="health"),
]
