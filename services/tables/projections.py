from functools import partial

from domain.table.state import Table
from infra.postgres import history, lobby
from infra.postgres.appends import Write


def projections(table_id: str, table: Table) -> list[Write]:
    """Written with each command that changes who is at a table, or its status."""
    projects = [lobby.project, history.project] if table.roster.ended else [lobby.project]
    return [partial(project, table_id=table_id, table=table) for project in projects]
