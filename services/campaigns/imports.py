"""Storing what a file held."""

from msgspec import json

from domain.campaign.commands import Import
from domain.campaign.events import Imported, ImportReport
from infra.postgres.appends import RequestKey
from infra.postgres.players import Grant
from services.allowances import in_turn
from services.app import App
from services.campaigns.commands import run_campaign_command


async def run_import(
    app: App, campaign_id: str, grant: Grant, command: Import, request: RequestKey | None
) -> ImportReport:
    async with in_turn(app, grant):
        stored = await run_campaign_command(app, campaign_id, grant.player, command, request)
    return json.decode(stored.entries[-1].data, type=Imported).report
