-- The id of the token that made the webhook or last brought it back. It sends only while that token lasts.
-- Null for a webhook from before this column.
ALTER TABLE webhooks ADD COLUMN maker text COLLATE "C";
