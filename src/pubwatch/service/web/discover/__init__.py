"""Departments and their researchers."""
