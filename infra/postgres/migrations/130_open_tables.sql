-- The home page lists the few public tables that are open, among all that have ended.
CREATE INDEX tables_public_open ON tables (created_at, id) WHERE visibility = 'public' AND ended_at IS NULL;
