"""`pubwatch correct`."""


def correct() -> None:
    raise NotImplementedError
