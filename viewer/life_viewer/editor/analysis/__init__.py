"""Identifying and comparing, and what they show."""
