"""The pages of oai."""
