"""The form that asks for a report, and the report itself."""
