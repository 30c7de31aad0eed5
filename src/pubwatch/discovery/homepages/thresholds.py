"""Where the trained stages draw their lines. docs/accuracy.md gives what these keep and lose."""

#: In log-odds: a page passes the first stage from here on.
PASSING = -4.4
#: The second stage all but never accepts a page whose own log-odds are below this, so it rejects those unread.
HOPELESS = -3.2
#: The second stage's chances from which a page is a homepage, and from which it is worth a person's look.
HOMEPAGE, UNCERTAIN = 0.5, 0.15
