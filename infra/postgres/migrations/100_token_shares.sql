-- A session's ticket counts toward the player's own limits, and any other toward its minted token's.
ALTER TABLE tokens ADD COLUMN from_session boolean NOT NULL DEFAULT false;

UPDATE tokens ticket SET from_session = true
FROM tokens maker WHERE maker.id = ticket.parent AND maker.manages_account;
