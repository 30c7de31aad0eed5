"""The routes."""

from django.urls import path

from pubwatch.web.accounts import address, health, login, operator, passwords, preferences, tokens

urlpatterns = [
    path("login", login.log_in, name="login"),
    path("logout", login.log_out, name="logout"),
    path("password", passwords.ask_for_link, name="reset-password"),
    path("password/<str:key>", passwords.follow_link, name="set-password"),
    path("settings", preferences.settings_page, name="settings"),
    path("settings/password", passwords.change, name="change-password"),
    path("settings/address", address.change, name="change-address"),
    path("settings/address/cancel", address.cancel, name="cancel-address"),
    path("settings/address/<str:key>", address.confirm, name="confirm-address"),
    path("settings/feed", preferences.make_feed_link, name="make-feed-link"),
    path("settings/harvest", preferences.make_harvest_link, name="make-harvest-link"),
    path("settings/tokens", tokens.make, name="make-token"),
    path("settings/tokens/<int:id_>", tokens.show, name="new-token"),
    path("settings/tokens/<int:id_>/revoke", tokens.revoke, name="revoke-token"),
    path("unsubscribe/<str:secret>", preferences.unsubscribe, name="unsubscribe"),
    path("users", operator.users_page, name="users"),
    path("users/<int:id_>/invite", operator.invitation, name="invitation"),
    path("users/<int:id_>/remove", operator.remove, name="remove-user"),
    path("health", health.health, name="health"),
]
