-- On a full disk, Postgres still updates a row in place. So each beat also takes a new page here, and fails
-- when there is none. No two rows fit one page. Nothing reads them, and backups leave them out.
CREATE UNLOGGED TABLE spare_pages (
    filler char(450) NOT NULL DEFAULT ''
) WITH (fillfactor = 10, autovacuum_enabled = false);

-- It runs as its owner, since a role that may only read and write rows may not truncate.
CREATE FUNCTION take_a_page() RETURNS void LANGUAGE plpgsql SECURITY DEFINER AS $$
BEGIN
    IF pg_relation_size('spare_pages') >= 2 * 1024 * 1024 THEN
        BEGIN
            LOCK spare_pages NOWAIT;
            TRUNCATE spare_pages;
        EXCEPTION WHEN lock_not_available THEN
            NULL;  -- pg_dump is running.
        END;
    END IF;
    INSERT INTO spare_pages DEFAULT VALUES;
END $$;

DO $$
BEGIN
    EXECUTE format('ALTER FUNCTION take_a_page SET search_path = %I, pg_temp', current_schema());
END $$;
