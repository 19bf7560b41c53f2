-- Closes every way from a restored or imported database to the host. The cluster's superuser, whose OID is 10, runs it.
-- It updates the catalogs, since no command can change an extension's function or take a handler away without side effects.
DO $$
DECLARE
    lost constant text := 'pgtrial could not keep ';
    allowed constant text[] := string_to_array(current_setting('pgtrial.allowed_extensions'), ',');
    reaching constant text[] := '{adminpack,dblink,file_fdw,http,pg_net,plsh,postgres_fdw}';
    heir constant text := current_setting('pgtrial.heir');
    names text;
    object record;
BEGIN
    UPDATE pg_event_trigger SET evtenabled = 'D' WHERE evtenabled <> 'D';
    IF FOUND THEN RAISE INFO '%event triggers: ', lost; END IF;

    DELETE FROM pg_subscription;
    IF FOUND THEN RAISE INFO '%subscriptions: ', lost; END IF;
    DELETE FROM pg_subscription_rel;

    UPDATE pg_foreign_data_wrapper SET fdwhandler = 0, fdwvalidator = 0 WHERE fdwhandler <> 0;
    UPDATE pg_user_mapping SET umoptions = NULL WHERE umoptions IS NOT NULL;
    IF EXISTS (TABLE pg_foreign_table) THEN RAISE INFO '%the rows of foreign tables, whose servers are never reached: ', lost; END IF;

    -- A function that can reach the host keeps its name and its callers, and raises an error. Those that a type or an index needs stay.
    UPDATE pg_language SET lanpltrusted = false WHERE lanpltrusted AND lanname ~ '^(c|internal|pl.*u)$';
    WITH disabled AS (
        UPDATE pg_proc p
        SET prolang = (SELECT oid FROM pg_language WHERE lanname = 'plpgsql'), probin = NULL, prosecdef = false,
            prosrc = format('BEGIN RAISE insufficient_privilege USING MESSAGE = %L; END',
                            format('%s can reach beyond the database, so it is disabled unless allow_extensions lists %s', proname, source.name))
        FROM (SELECT f.oid, coalesce(e.extname, l.lanname) AS name
              FROM pg_proc f
              JOIN pg_language l ON l.oid = f.prolang
              LEFT JOIN pg_depend d ON (d.classid, d.objid, d.deptype) = (f.tableoid, f.oid, 'e')
              LEFT JOIN pg_extension e ON e.oid = d.refobjid
              WHERE f.oid >= 16384 AND f.prokind <> 'a' AND NOT l.lanpltrusted AND (e.extname IS NULL OR e.extname = ANY (reaching))
                AND NOT EXISTS (SELECT FROM pg_depend WHERE (classid, objid, deptype) = (f.tableoid, f.oid, 'i'))
                AND NOT EXISTS (SELECT FROM pg_depend
                                WHERE (refclassid, refobjid) = (f.tableoid, f.oid) AND classid IN ('pg_type'::regclass, 'pg_amproc'::regclass))
             ) AS source
        WHERE p.oid = source.oid AND source.name <> ALL (allowed)
        RETURNING source.name)
    SELECT string_agg(DISTINCT name, ', ') INTO names FROM disabled;
    IF names IS NOT NULL THEN RAISE INFO '%functions that can reach the host: those of %', lost, names; END IF;

    -- The catalogs, and functions such as pg_read_file, get the privileges that initdb gave them.
    UPDATE pg_proc p SET proacl = initprivs FROM pg_init_privs
    WHERE (classoid, objoid) = (p.tableoid, p.oid) AND privtype = 'i' AND proacl::text IS DISTINCT FROM initprivs::text;
    IF FOUND THEN RAISE INFO '%grants on the system''s functions: ', lost; END IF;
    UPDATE pg_class c SET relacl = initprivs FROM pg_init_privs
    WHERE (classoid, objoid, objsubid) = (c.tableoid, c.oid, 0) AND privtype = 'i' AND relacl::text IS DISTINCT FROM initprivs::text;
    IF FOUND THEN RAISE INFO '%grants on the system''s catalogs: ', lost; END IF;
    IF to_regclass('pg_parameter_acl') IS NOT NULL THEN
        DELETE FROM pg_parameter_acl;
    END IF;

    UPDATE pg_authid
    SET rolsuper = false, rolcreaterole = false, rolcreatedb = false, rolreplication = false, rolcanlogin = rolname = 'trial',
        rolpassword = CASE rolname WHEN 'trial' THEN rolpassword END
    WHERE oid >= 16384;
    UPDATE pg_auth_members SET admin_option = false WHERE admin_option;
    DELETE FROM pg_auth_members
    WHERE member >= 16384 AND roleid < 16384
      AND pg_get_userbyid(roleid) NOT IN ('pg_read_all_data', 'pg_write_all_data', 'pg_read_all_stats', 'pg_maintain');
    IF FOUND THEN RAISE INFO '%memberships of the system''s roles: ', lost; END IF;

    -- REASSIGN OWNED refuses the bootstrap superuser, who often owns everything.
    FOR object IN
        SELECT named.type, named.identity
        FROM (SELECT tableoid, oid FROM pg_namespace WHERE nspowner = 10 AND nspname !~ '^pg_' AND nspname <> 'information_schema'
              UNION ALL SELECT tableoid, oid FROM pg_class WHERE relowner = 10 AND oid >= 16384 AND relkind IN ('r', 'p', 'v', 'm', 'f', 'S')
              UNION ALL SELECT tableoid, oid FROM pg_proc WHERE proowner = 10 AND oid >= 16384
              UNION ALL SELECT tableoid, oid FROM pg_type WHERE typowner = 10 AND oid >= 16384 AND typtype IN ('d', 'e', 'r')) AS own,
             pg_identify_object(own.tableoid, own.oid, 0) AS named
        -- Parts of an extension stay the superuser's, and a column's sequence follows its table.
        WHERE NOT EXISTS (SELECT FROM pg_depend
                          WHERE (classid, objid, objsubid) = (own.tableoid, own.oid, 0)
                            AND (deptype IN ('e', 'i') OR (deptype = 'a' AND named.type = 'sequence')))
          AND named.identity !~ '^pg_temp'
    LOOP
        EXECUTE format('ALTER %s %s OWNER TO %I', object.type, object.identity, heir);
    END LOOP;
    UPDATE pg_largeobject_metadata SET lomowner = (SELECT oid FROM pg_roles WHERE rolname = heir) WHERE lomowner = 10;
END
$$
