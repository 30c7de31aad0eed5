"""The model of `discover`: two linear models over terms, the weights of propagated keywords, and boosted trees."""
