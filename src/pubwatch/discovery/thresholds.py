"""Where the trained stages draw their lines. docs/accuracy.md gives what these keep and lose."""

#: In log-odds: a page passes the first stage from here on.
PASSING = -4.3
#: The most that the keywords of its page group can add to a page's own log-odds.
MOST_FROM_GROUP = 0.7
#: A page whose own score is below this cannot pass, so it is spared the second stage's reading.
HOPELESS = PASSING - MOST_FROM_GROUP
#: The second stage's chances from which a page is a homepage, and from which it is worth a person's look.
HOMEPAGE, UNCERTAIN = 0.45, 0.2
