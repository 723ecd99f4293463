"""The one place where everything is wired together."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass
from functools import partial

from redis.asyncio import Redis

from domain.campaign.evolve import replay as replay_campaign
from domain.campaign.snapshot import packed_campaign, unpacked_campaign
from domain.campaign.state import Campaign
from domain.games import GAMES
from domain.table.replay import replay
from domain.table.snapshot import packed, unpacked
from domain.table.state import Table
from infra import ids
from infra.background import repeat, running
from infra.metrics import share_lateness
from infra.postgres.appends import Appender
from infra.postgres.database import Database, connect
from infra.postgres.migrate import require_current
from infra.postgres.uptime import Uptime
from infra.postgres.watch import Watch
from infra.redis.changes import ChangeChannel
from infra.redis.client import async_redis, require_usable
from infra.redis.rates import SETTLE_SECONDS, Rates
from infra.settings import Settings
from services.limits import Limits
from services.player_cache import PlayerCache
from services.streams.bulk import SHED_SECONDS, bulk_of_libraries, bulk_of_options
from services.streams.cache import StreamCache
from services.streams.snapshots import Snapshots
from services.streams.storing import Store
from services.streams.wakeups import HEARTBEAT_SECONDS, SWEEP_SECONDS, Wakeups
from services.workshop import Workshop

# Changes that come within this time of a publication share the next one.
PUBLISH_SECONDS = 0.02


@dataclass(frozen=True, slots=True)
class App:
    settings: Settings
    database: Database
    redis: Redis
    namespace: str
    store: Store
    tables: StreamCache[Table]
    campaigns: StreamCache[Campaign]
    players: PlayerCache
    wakeups: Wakeups
    limits: Limits
    workshop: Workshop
    uptime: Uptime
    watch: Watch


@asynccontextmanager
async def open_app(settings: Settings, *, serving: bool = False) -> AsyncIterator[App]:
    """`serving` is for API nodes, which have listeners to wake and whose absence is an outage."""
    pooled = max(2, settings.database_connections - 1)  # The watch has the other.
    async with (
        aclosing(async_redis(settings.redis_url)) as redis,
        connect(settings.database_url, pooled, settings.database_seconds) as database,
    ):
        await require_current(database)
        namespace = f"vespers:{await database.fetchval('SELECT id FROM deployment')}"
        await require_usable(redis, namespace)
        channel, rates = ChangeChannel(redis, namespace), Rates(redis, namespace)
        players = PlayerCache(database)
        wakeups = Wakeups(database, channel, players.forget)
        snapshots = Snapshots(database, packed, partial(unpacked, GAMES))
        uptime = Uptime(database, serving=serving)
        watch = Watch(database, settings.database_seconds, uptime.beat, wakeups.start_over)
        app = App(
            settings=settings,
            database=database,
            redis=redis,
            namespace=namespace,
            store=Store(Appender(database), wakeups),
            tables=StreamCache(
                database, ids.TABLE, partial(replay, GAMES), settings.cached_tables, snapshots
            ),
            campaigns=StreamCache(
                database,
                ids.CAMPAIGN,
                replay_campaign,
                settings.cached_tables,
                Snapshots(database, packed_campaign, unpacked_campaign),
            ),
            players=players,
            wakeups=wakeups,
            limits=Limits(settings, rates),
            workshop=Workshop(settings),
            uptime=uptime,
            watch=watch,
        )
        await watch.check()
        chores = [repeat(channel.send, PUBLISH_SECONDS), repeat(partial(share_lateness, redis, namespace), 1)]
        chores.append(repeat(bulk_of_options(app.tables).shed, SHED_SECONDS))
        chores.append(repeat(bulk_of_libraries(app.campaigns).shed, SHED_SECONDS))
        if serving:
            chores += [
                repeat(partial(channel.listen, app.wakeups.heard), 0),
                repeat(app.wakeups.sweep, SWEEP_SECONDS),
                repeat(app.wakeups.heartbeat, HEARTBEAT_SECONDS),
                repeat(rates.settle, SETTLE_SECONDS),
            ]
        async with running(watch.run(), *chores):
            yield app
        await channel.send_remaining()
