"""Animations and other effects that are drawn in a well."""
