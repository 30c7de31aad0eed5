"""The parts of a name."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Name:
    """A name in parts. One that cannot be split, such as an organisation's, is all in `family`."""

    family: str
    given: str = ""
    #: The lower-case words before the family name, as in "van der". A capital makes them part of it: "De Feo".
    particle: str = ""
    suffix: str = ""
    is_organisation: bool = False

    @property
    def surname(self) -> str:
        """The family name with its particle: "van der Berg"."""
        return f"{self.particle} {self.family}".strip()

    @property
    def inverted(self) -> str:
        """The name with the surname first: "van der Berg, Nils, Jr."."""
        return ", ".join(filter(None, [self.surname, self.given, self.suffix]))
