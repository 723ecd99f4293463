-- The players for whom a seat is waiting. They are not members until they take it.
ALTER TABLE tables ADD COLUMN offered text[] NOT NULL DEFAULT '{}';

-- Not GIN: it takes a bitmap scan, and those are turned off.
CREATE INDEX tables_offered ON tables (created_at, id) WHERE offered <> '{}';

-- 0.1.0 listed such players as members. A worker's visit moves these tables to the corrected rules, and
-- projects them again.
UPDATE streams s SET due_at = (SELECT max(at) FROM events WHERE stream = s.id)
FROM tables t
WHERE t.id = s.id AND t.ended_at IS NULL
    AND EXISTS (SELECT FROM events WHERE stream = s.id AND type = 'table.consented');
