"""What a CAIN hunt has besides its view."""

from litestar import get
from litestar.params import FromPath

from api.http.access import Access
from api.http.parameters import MaybeCaller, Query, Services
from api.routes.tables import ViewQuery
from domain.games.cain.papers import Papers, papers
from domain.games.cain.state import State
from services.access import Visitor, visit
from services.errors import NotFound


@get("/v1/tables/{id:str}/papers", operation_id="getPapers", guards=[Access(token="optional", narrow=True)])
async def get_papers(
    app: Services, grant: MaybeCaller, id: FromPath[str], params: Query[ViewQuery]
) -> Papers:
    """Read a hunt's long texts

    The descriptions on each sheet, all that was revealed to you, and your notes. A view leaves these out or
    cuts them short. They change only with an event of your feed.
    """
    visitor = Visitor(grant, params.invite, params.spectate)
    table = (await visit(app, id, visitor)).state
    if not isinstance(table.state, State):
        raise NotFound("no-papers", f"{table.game.title} has no papers.")
    roster, viewer = table.roster, visitor.viewer
    former = [seat.number for seat in roster.former if viewer and seat.holder == viewer]
    return papers(table.state, roster.viewer(viewer).seat, former)
