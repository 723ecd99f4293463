-- By seat, the public questions that were open at Discord's last message.
ALTER TABLE webhooks ADD COLUMN questions json NOT NULL DEFAULT '{}';
