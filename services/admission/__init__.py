"""Checks on what people write, made as it comes in.

They rest on Unicode data, which changes between library versions. So they are no part of the rules, which
every verification runs again: whatever has been stored stays valid.
"""
