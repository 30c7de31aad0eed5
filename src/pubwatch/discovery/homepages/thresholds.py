"""The thresholds of the trained stages. docs/reference/accuracy.md gives their precision and recall."""

#: The minimum log-odds for passing the first stage.
MIN_FIRST_STAGE_LOG_ODDS = -4.6
#: Pages whose own log-odds are lower are rejected without parsing: the second stage hardly ever accepts them.
MIN_OWN_LOG_ODDS = -3.2
#: The minimum probabilities from the second stage for the verdicts "homepage" and "uncertain".
MIN_HOMEPAGE_PROBABILITY, MIN_UNCERTAIN_PROBABILITY = 0.5, 0.2
