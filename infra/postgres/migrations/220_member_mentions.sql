-- Discord users by player. Unlike `mentions`, which go by seat, they hold at every table of a campaign.
ALTER TABLE webhooks ADD COLUMN member_mentions json NOT NULL DEFAULT '{}';
