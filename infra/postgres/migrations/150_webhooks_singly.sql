-- After a content filter refuses a message, its events are sent one at a time up to this `n`.
ALTER TABLE webhooks ADD COLUMN singly_until integer NOT NULL DEFAULT 0;
