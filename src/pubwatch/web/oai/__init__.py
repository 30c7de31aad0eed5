"""An OAI-PMH 2.0 data provider, from which a repository harvests a user's folder."""
