"""`pubwatch mail`."""

from cyclopts import App, Group


def register(app: App, group: Group) -> None:
    app.command(App(name="mail", group=group))
