"""A client's side of the shares in the dice, written from docs/audit.md."""

import hashlib


def share_of(who):
    return hashlib.sha256(f"the share of {who}".encode()).hexdigest()


def commit_to(table_id, share):
    return hashlib.sha256(f"vespers-share/1:{table_id}:{share}".encode()).hexdigest()


def pledge(who, table_id="table"):
    """The fields of `Sit` with which she commits at a table in memory."""
    return {"commit": commit_to(table_id, share_of(who)), "table": table_id}
