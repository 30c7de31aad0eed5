"""`pubwatch researchers`."""


def researchers() -> None:
    raise NotImplementedError
