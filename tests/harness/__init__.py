"""Finds .q programs, runs them and holds them to the expectations that they carry."""
