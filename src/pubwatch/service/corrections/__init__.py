"""Corrections from a spreadsheet, a form or the API, and papers that a user adds."""
