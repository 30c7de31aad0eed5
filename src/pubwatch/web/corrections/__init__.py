"""The pages that read back an edited spreadsheet, and that add a missing paper."""
