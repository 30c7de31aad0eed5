"""The people whom a user follows, and which papers are theirs."""

from django.db import models

from pubwatch.service.models.entries import Entry
from pubwatch.service.models.users import User

#: An id above that of any entry.
EVERY_ENTRY = 2**63 - 1


class Researcher(models.Model):
    """A person. Their sites are the subscriptions that name them, and somebody from a directory may have none."""

    user = models.ForeignKey(User, models.CASCADE, related_name="researchers")
    name = models.TextField()
    #: Other forms of the name that the user has given, such as an earlier surname or another script.
    variants = models.JSONField(default=list)
    orcid = models.TextField(blank=True)
    #: False once they have no site and no department. The row is kept for the user's decisions.
    is_followed = models.BooleanField(default=True)
    #: The user has said that they are not their namesake.
    is_distinct = models.BooleanField(default=False)
    #: The entries up to this id were credited before their names or sites last changed. 0 if there are none.
    stale_until = models.BigIntegerField(default=EVERY_ENTRY)
    #: The ids of the researchers who were merged into this one. Links and feeds may still name them.
    former_ids = models.JSONField(default=list)

    class Meta:
        indexes = (models.Index(fields=("user",), condition=models.Q(is_followed=False), name="retired_researchers"),)

    @property
    def names(self) -> list[str]:
        return [self.name, *self.variants]


class NameKey(models.Model):
    """A word of a researcher's name and an initial, by which an author's name finds them."""

    MAX_LENGTH = 100

    user = models.ForeignKey(User, models.CASCADE, related_name="name_keys", db_index=False)
    researcher = models.ForeignKey(Researcher, models.CASCADE, related_name="name_keys")
    key = models.CharField(max_length=MAX_LENGTH)

    class Meta:
        indexes = (models.Index(fields=("user", "key", "researcher"), name="researchers_by_name"),)


class Credit(models.Model):
    """A researcher wrote a paper, may have, or did not."""

    class Basis(models.TextChoices):
        #: Their own site lists it.
        LISTED = "listed"
        #: They are plainly among its authors.
        AUTHOR = "author"
        #: An author's initials fit their name.
        INITIALS = "initials"
        #: An author's name fits another followed researcher too.
        NAMESAKE = "namesake"
        #: Only the user's decision links them.
        NONE = "none"

    class State(models.TextChoices):
        CREDITED = "credited"
        #: It waits for the user to claim or reject it.
        WAITING = "waiting"
        REJECTED = "rejected"

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="credits", db_index=False)
    researcher = models.ForeignKey(Researcher, models.CASCADE, related_name="credits", db_index=False)
    #: True if the user has claimed the paper for them, False if the user has rejected it.
    is_claimed = models.BooleanField(null=True)

    # `researchers.credits` derives the remaining fields.
    basis = models.CharField(max_length=10, choices=Basis)
    state = models.CharField(max_length=10, choices=State)
    #: The author or editor who is this researcher, as the citation prints them. Empty if it does not.
    author = models.TextField(blank=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("entry", "researcher"), name="one_credit_for_a_paper"),)
        indexes = (models.Index(fields=("researcher", "state", "entry"), name="papers_of_a_researcher"),)
