"""`pubwatch user`."""

from cyclopts import App, Group


def register(app: App, group: Group) -> None:
    app.command(App(name="user", group=group))
