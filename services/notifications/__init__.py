"""Telling a player, on her own channels, that a table needs her.

The API and the pages call these messages turn notices. Here they are notifications, because a "notice" in
`domain/table` is the time given to a player who seems to have gone.
"""
