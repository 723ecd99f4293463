-- A picture is stored once, under a hash of its bytes, for as long as any row below refers to it.
CREATE TABLE pictures (
    id text COLLATE "C" PRIMARY KEY,
    content bytea NOT NULL
);

ALTER TABLE pictures ALTER content SET STORAGE EXTERNAL;

-- Keeps a picture while its map is still a draft in somebody's browser.
CREATE TABLE picture_uploads (
    player text COLLATE "C" NOT NULL REFERENCES players ON DELETE CASCADE,
    picture text COLLATE "C" NOT NULL REFERENCES pictures,
    uploaded_at bigint NOT NULL,
    PRIMARY KEY (player, picture)
);

CREATE INDEX picture_uploads_picture ON picture_uploads (picture);

-- Not a projection: a table's events name a picture, but do not show that its host had the right to it.
CREATE TABLE table_pictures (
    table_id text COLLATE "C" NOT NULL REFERENCES streams ON DELETE CASCADE,
    picture text COLLATE "C" NOT NULL REFERENCES pictures,
    PRIMARY KEY (table_id, picture)
);

CREATE INDEX table_pictures_picture ON table_pictures (picture);

-- A map belongs to a player or to a campaign. A campaign's outlasts its author's account.
CREATE TABLE saved_maps (
    id text COLLATE "C" PRIMARY KEY,
    player text COLLATE "C" REFERENCES players ON DELETE CASCADE,
    campaign text COLLATE "C" REFERENCES streams ON DELETE CASCADE,
    author text COLLATE "C" REFERENCES players ON DELETE SET NULL,
    name text NOT NULL,
    playable boolean NOT NULL,
    revision integer NOT NULL,
    saved_at bigint NOT NULL,
    picture text COLLATE "C" REFERENCES pictures,
    fingerprint bytea,
    document json NOT NULL,
    CHECK ((player IS NULL) <> (campaign IS NULL))
);

CREATE INDEX saved_maps_player ON saved_maps (player) WHERE player IS NOT NULL;
CREATE INDEX saved_maps_campaign ON saved_maps (campaign) WHERE campaign IS NOT NULL;
CREATE INDEX saved_maps_author ON saved_maps (author) WHERE author IS NOT NULL;
CREATE INDEX saved_maps_picture ON saved_maps (picture) WHERE picture IS NOT NULL;

-- Long work for one player. `status` is queued, running, done, failed or cancelled.
CREATE TABLE jobs (
    id text COLLATE "C" PRIMARY KEY,
    player text COLLATE "C" NOT NULL REFERENCES players ON DELETE CASCADE,
    kind text NOT NULL,
    status text NOT NULL DEFAULT 'queued',
    created_at bigint NOT NULL,
    started_at bigint,
    leased_until bigint NOT NULL DEFAULT 0,
    attempts smallint NOT NULL DEFAULT 0,
    stage text,
    progress real NOT NULL DEFAULT 0,
    failure text,
    fingerprint bytea,
    input json NOT NULL,
    result json
);

CREATE INDEX jobs_player ON jobs (player, created_at);
CREATE INDEX jobs_unfinished ON jobs (leased_until) WHERE status IN ('queued', 'running');
CREATE INDEX jobs_stale ON jobs (created_at);
