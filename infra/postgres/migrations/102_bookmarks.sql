-- A reader's places in many tables' feeds. A stream's ids name one of these, and what has changed since.
CREATE TABLE bookmarks (
    key bytea PRIMARY KEY,
    player text COLLATE "C" NOT NULL REFERENCES players ON DELETE CASCADE,
    places bytea NOT NULL,
    expires_at bigint NOT NULL
);

CREATE INDEX bookmarks_player ON bookmarks (player);
CREATE INDEX bookmarks_stale ON bookmarks (expires_at);
