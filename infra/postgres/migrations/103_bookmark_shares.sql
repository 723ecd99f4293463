-- A client keeps her newest bookmarks, however old. `holder` is whose limits it uses: the player's id, or a
-- minted token's. `key` is random, and `digest` finds the same places again.
DELETE FROM bookmarks;

ALTER TABLE bookmarks
    DROP COLUMN expires_at,
    ADD COLUMN holder text COLLATE "C" NOT NULL,
    ADD COLUMN digest bytea NOT NULL,
    ADD COLUMN saved_at bigint NOT NULL,
    ADD UNIQUE (holder, digest);

CREATE INDEX bookmarks_newest ON bookmarks (holder, saved_at);
