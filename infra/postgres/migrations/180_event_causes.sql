-- On the first of a rule's events: whether a seat's move, a tick or something else began it. Undo needs that.
ALTER TABLE events ADD COLUMN cause text NOT NULL DEFAULT '';
