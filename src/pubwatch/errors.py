"""The exceptions that pubwatch raises. Every message is a sentence that a user can act on."""


class PubwatchError(Exception):
    """Base of every error that pubwatch raises on purpose."""


class InputError(PubwatchError):
    """A file, URL, argument or setting cannot be used as given."""


class FetchError(PubwatchError):
    """A page could not be fetched."""


class ModelError(PubwatchError):
    """The models are missing or damaged."""


class StorageError(PubwatchError):
    """The data folder or its database cannot be used."""


class WorkerError(PubwatchError):
    """The cluster or the worker processes cannot be used."""
