-- Where a player wants to be notified. `site` is the address at which she reached the server, for links.
CREATE TABLE channels (
    player text COLLATE "C" NOT NULL REFERENCES players ON DELETE CASCADE,
    id text COLLATE "C" NOT NULL,
    kind text NOT NULL,
    url text NOT NULL,
    site text NOT NULL,
    label text,
    after_seconds integer NOT NULL,
    created_at bigint NOT NULL,
    -- The session that made it or last brought it back. A push channel has it as `device` too, and ends with it.
    maker text COLLATE "C" NOT NULL,
    device text COLLATE "C" REFERENCES tokens ON DELETE CASCADE,
    p256dh text,
    auth text,
    discord_user text,
    secret text,
    -- A message about the channel itself, which goes before any about play.
    errand text,
    -- The message that is on its way, so that a retry keeps its id.
    sending json,
    last_sent_at bigint,
    last_error text,
    failing_since bigint,
    failures integer NOT NULL,
    disabled text,
    not_before bigint NOT NULL,
    lease text,
    leased_until bigint NOT NULL DEFAULT 0,
    PRIMARY KEY (player, id)
) WITH (fillfactor = 70);

CREATE INDEX channels_device ON channels (device) WHERE device IS NOT NULL;
CREATE INDEX channels_errand ON channels (not_before) WHERE errand IS NOT NULL;

CREATE TABLE muted_tables (
    player text COLLATE "C" NOT NULL REFERENCES players ON DELETE CASCADE,
    stream text COLLATE "C" NOT NULL REFERENCES streams ON DELETE CASCADE,
    created_at bigint NOT NULL,
    PRIMARY KEY (player, stream)
);

-- A channel's outbox at one table or campaign. `head` is the stream's version when its owner's feed last grew,
-- and `seen` the version at which a worker last looked. `summonses` are what it found, and has told her.
CREATE TABLE channel_outboxes (
    stream text COLLATE "C" NOT NULL REFERENCES streams ON DELETE CASCADE,
    player text COLLATE "C" NOT NULL,
    channel text COLLATE "C" NOT NULL,
    feed integer NOT NULL,
    created_at bigint NOT NULL,
    head integer NOT NULL,
    seen integer NOT NULL,
    -- The versions at which play last turned to her seat, and at which she last sent a command.
    asked integer NOT NULL DEFAULT 0,
    acted integer NOT NULL DEFAULT 0,
    summonses json NOT NULL DEFAULT '[]',
    due_at bigint,
    PRIMARY KEY (stream, player, channel),
    FOREIGN KEY (player, channel) REFERENCES channels ON DELETE CASCADE
) WITH (fillfactor = 70);

CREATE INDEX channel_outboxes_channel ON channel_outboxes (player, channel, due_at);
CREATE INDEX channel_outboxes_due ON channel_outboxes (due_at) WHERE due_at IS NOT NULL;

-- A single row: the private key that identifies this server to push services.
CREATE TABLE push_key (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    private_key bytea NOT NULL
);

-- Gives each channel of these people an outbox at the stream, whose row the caller holds. A player's advisory
-- lock keeps a channel that she is adding at this moment from missing the stream. She passes herself as
-- `alone`, because two who waited for each other's locks would deadlock.
CREATE FUNCTION open_outboxes(followed text, people text[], at bigint, alone text)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    people := ARRAY(SELECT person FROM unnest(people) person WHERE person = coalesce(alone, person));
    PERFORM pg_advisory_xact_lock_shared(hashtextextended(person, 1)) FROM unnest(people) person;
    INSERT INTO channel_outboxes (stream, player, channel, feed, created_at, head, seen, due_at)
    SELECT s.id, c.player, c.id, 0, at, s.version, s.version, at FROM channels c, streams s
    WHERE s.id = followed AND c.player = ANY(people) AND c.disabled IS NULL
        AND NOT EXISTS (SELECT FROM muted_tables WHERE player = c.player AND stream = followed)
    FOR KEY SHARE OF c ON CONFLICT DO NOTHING;
    IF FOUND THEN
        UPDATE streams SET hooked = true WHERE id = followed;
    END IF;
END $$;

-- A table is followed by those who play, host or are offered a seat there.
CREATE FUNCTION follow_table(followed text, at bigint, alone text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    t tables;
BEGIN
    SELECT * INTO t FROM tables WHERE id = followed;
    IF t.ended_at IS NULL THEN
        PERFORM open_outboxes(followed, t.offered || t.host || ARRAY(
            SELECT coalesce(seat->>'player', seat->>'doubted') FROM json_array_elements(t.seats) seat
        ), at, alone);
    END IF;
    DELETE FROM channel_outboxes f WHERE f.stream = followed AND f.player <> ALL(t.offered)
        AND NOT EXISTS (SELECT FROM table_members WHERE table_id = followed AND player = f.player);
    UPDATE channel_outboxes f SET feed = m.seat FROM table_members m
    WHERE f.stream = followed AND m.table_id = followed AND m.player = f.player AND f.feed <> m.seat;
END $$;

CREATE FUNCTION follow_campaign(followed text, at bigint, alone text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    people text[] := ARRAY(SELECT player FROM campaign_members WHERE campaign = followed AND role <> 'removed');
BEGIN
    PERFORM open_outboxes(followed, people, at, alone);
    DELETE FROM channel_outboxes WHERE stream = followed AND player <> ALL(people);
END $$;

-- As in 050, and now for channels too. An event outside a player's feed does not touch her rows.
CREATE OR REPLACE FUNCTION fill_outboxes() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    filled boolean;
BEGIN
    UPDATE webhooks w SET head = e.public_n + coalesce(e.private_n[w.feed], 0)
    FROM events e
    WHERE w.stream = NEW.id AND e.stream = NEW.id AND e.version = NEW.version
      AND w.head < e.public_n + coalesce(e.private_n[w.feed], 0);
    filled := FOUND;
    UPDATE channel_outboxes f SET head = NEW.version, due_at = least(f.due_at, added.at),
        asked = CASE WHEN (NEW.awaited & ~OLD.awaited) >> f.feed & 1 = 1 THEN NEW.version ELSE f.asked END,
        acted = CASE WHEN f.player = (
            SELECT player FROM commands WHERE stream = NEW.id AND version = OLD.version + 1
        ) THEN NEW.version ELSE f.acted END
    FROM (
        SELECT bit_or(audience) AS audience, max(at) AS at FROM events
        WHERE stream = NEW.id AND version > OLD.version AND version <= NEW.version
    ) added
    WHERE f.stream = NEW.id AND added.audience >> f.feed & 1 = 1;
    IF NOT filled AND NOT FOUND
        AND NOT EXISTS (SELECT FROM webhooks WHERE stream = NEW.id)
        AND NOT EXISTS (SELECT FROM channel_outboxes WHERE stream = NEW.id)
    THEN
        UPDATE streams SET hooked = false WHERE id = NEW.id;
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE FUNCTION end_webhooks() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM webhooks WHERE player = NEW.id;
    DELETE FROM channels WHERE player = NEW.id;
    RETURN NULL;
END $$;
