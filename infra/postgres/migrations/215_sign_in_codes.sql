-- One-use codes that sign a player in, by their SHA-256: device links, reset links and recovery codes.
-- One that has ended stays for a while, so that its refusal can say why.
CREATE TABLE sign_in_codes (
    hash bytea PRIMARY KEY,
    player text COLLATE "C" NOT NULL REFERENCES players ON DELETE CASCADE,
    kind text NOT NULL,
    created_at bigint NOT NULL,
    expires_at bigint,
    -- The session that made a device link, which works only while that session lasts.
    maker text COLLATE "C" REFERENCES tokens ON DELETE SET NULL,
    cancelled boolean NOT NULL DEFAULT false,
    used_at bigint,
    -- The session that it opened, and the SHA-256 of the key with which its user may ask again.
    opened text COLLATE "C" REFERENCES tokens ON DELETE SET NULL,
    retry_hash bytea
);

CREATE INDEX sign_in_codes_player ON sign_in_codes (player);
CREATE INDEX sign_in_codes_maker ON sign_in_codes (maker) WHERE maker IS NOT NULL;
CREATE INDEX sign_in_codes_opened ON sign_in_codes (opened) WHERE opened IS NOT NULL;

-- The start of a session's User-Agent header. It is parsed only when sessions are listed.
ALTER TABLE tokens ADD COLUMN user_agent text;
