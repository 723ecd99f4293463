"""Feeds, pushed to URLs that players choose."""
