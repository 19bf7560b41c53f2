-- Temporary functions by which a superuser reads the planner's statistics as JSON, and writes them into another database.
-- The JSON has names where the catalogs have OIDs. No function here plans a query on a table of the dataset, since that could run its code.

CREATE FUNCTION pg_temp.described(s pg_statistic) RETURNS jsonb LANGUAGE sql AS $$
    SELECT jsonb_build_object('inherited', s.stainherit, 'nulls', s.stanullfrac, 'width', s.stawidth, 'distinct', s.stadistinct, 'slots',
        jsonb_agg(jsonb_build_object('kind', kind, 'operator', op::regoperator::text, 'collation', coll::regcollation::text, 'numbers', numbers::text, 'values', vals,
                                     -- Only an array's binary form tells the type of its elements.
                                     'type', ('x' || encode(substr(sent, 9, 4), 'hex'))::bit(32)::int::oid::regtype::text) ORDER BY slot))
    FROM (VALUES (1, s.stakind1, s.staop1, s.stacoll1, s.stanumbers1, s.stavalues1::text, array_send(s.stavalues1)),
                 (2, s.stakind2, s.staop2, s.stacoll2, s.stanumbers2, s.stavalues2::text, array_send(s.stavalues2)),
                 (3, s.stakind3, s.staop3, s.stacoll3, s.stanumbers3, s.stavalues3::text, array_send(s.stavalues3)),
                 (4, s.stakind4, s.staop4, s.stacoll4, s.stanumbers4, s.stavalues4::text, array_send(s.stavalues4)),
                 (5, s.stakind5, s.staop5, s.stacoll5, s.stanumbers5, s.stavalues5::text, array_send(s.stavalues5))) AS slots (slot, kind, op, coll, numbers, vals, sent)
$$;

CREATE FUNCTION pg_temp.rebuilt(described jsonb, relation oid, attribute smallint) RETURNS pg_statistic LANGUAGE sql AS $$
    SELECT ROW(relation, attribute, (described ->> 'inherited')::boolean, (described ->> 'nulls')::real, (described ->> 'width')::int, (described ->> 'distinct')::real,
               kind[1], kind[2], kind[3], kind[4], kind[5], op[1], op[2], op[3], op[4], op[5], coll[1], coll[2], coll[3], coll[4], coll[5],
               numbers[1]::real[], numbers[2]::real[], numbers[3]::real[], numbers[4]::real[], numbers[5]::real[],
               array_in(vals[1]::cstring, type[1], -1), array_in(vals[2]::cstring, type[2], -1), array_in(vals[3]::cstring, type[3], -1),
               array_in(vals[4]::cstring, type[4], -1), array_in(vals[5]::cstring, type[5], -1))::pg_statistic
    FROM (SELECT array_agg((slot ->> 'kind')::smallint), array_agg((slot ->> 'operator')::regoperator::oid), array_agg((slot ->> 'collation')::regcollation::oid),
                 array_agg(slot ->> 'numbers'), array_agg(slot ->> 'values'), array_agg((slot ->> 'type')::regtype::oid)
          FROM jsonb_array_elements(described -> 'slots') AS slot) AS slots (kind, op, coll, numbers, vals, type)
$$;

CREATE FUNCTION pg_temp.is_version_13() RETURNS boolean LANGUAGE sql AS $$
    SELECT current_setting('server_version_num')::int < 140000
$$;

-- Later versions have -1 for rows that were never counted. Version 13 has 0 for those too, so its 0 is not passed on.
CREATE FUNCTION pg_temp.read_row_count(relation oid, unused text) RETURNS jsonb LANGUAGE sql AS $$
    SELECT CASE WHEN pg_temp.is_version_13() AND reltuples = 0 THEN 'null' ELSE to_jsonb(reltuples) END FROM pg_class WHERE oid = relation
$$;

CREATE FUNCTION pg_temp.write_row_count(relation oid, unused text, sample jsonb) RETURNS void LANGUAGE sql AS $$
    UPDATE pg_class SET reltuples = counted FROM CAST(nullif(sample, 'null') AS real) AS counted
    WHERE oid = relation AND reltuples <> counted AND NOT (pg_temp.is_version_13() AND counted < 0)
$$;

CREATE FUNCTION pg_temp.read_column(relation oid, name text) RETURNS jsonb LANGUAGE sql AS $$
    SELECT coalesce(jsonb_agg(pg_temp.described(s) ORDER BY stainherit), '[]')
    FROM pg_statistic AS s JOIN pg_attribute ON (attrelid, attnum) = (starelid, staattnum) WHERE attrelid = relation AND attname = name::name
$$;

CREATE FUNCTION pg_temp.write_column(relation oid, name text, sample jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    attribute constant smallint := attnum FROM pg_attribute WHERE attrelid = relation AND attname = name::name;
BEGIN
    DELETE FROM pg_statistic WHERE starelid = relation AND staattnum = attribute;
    INSERT INTO pg_statistic SELECT (s).* FROM (SELECT pg_temp.rebuilt(each, relation, attribute) FROM jsonb_array_elements(sample) AS each OFFSET 0) AS rebuilt (s);
END
$$;

-- The types of extended statistics take no input, but each is a bytea underneath.
CREATE FUNCTION pg_temp.ndistinct(bytea) RETURNS pg_ndistinct LANGUAGE internal STRICT AS 'byteasend';
CREATE FUNCTION pg_temp.dependencies(bytea) RETURNS pg_dependencies LANGUAGE internal STRICT AS 'byteasend';
CREATE FUNCTION pg_temp.mcv_list(bytea) RETURNS pg_mcv_list LANGUAGE internal STRICT AS 'byteasend';

CREATE FUNCTION pg_temp.uint32(bytes bytea, at int) RETURNS bigint LANGUAGE sql AS $$
    SELECT sum(get_byte(bytes, at + place)::bigint << 8 * place)::bigint FROM generate_series(0, 3) AS place
$$;

-- Finds the OIDs in a list of common values, which another cluster has under other numbers: those of types, and those of enums' labels.
-- The layout is that of statext_mcv_serialize: a header of 14 bytes, each dimension's type, 20 bytes about each dimension, and then their values.
CREATE FUNCTION pg_temp.oids_in(list bytea) RETURNS TABLE (at int, type text, label text) LANGUAGE plpgsql STRICT AS $$
DECLARE
    dimensions constant int := get_byte(list, 12);
    start int := 14 + 24 * dimensions;
    about int;
    base pg_type;
BEGIN
    IF substr(list, 1, 8) <> '\xc251a6e101000000' THEN RAISE feature_not_supported; END IF;
    FOR dimension IN 0 .. dimensions - 1 LOOP
        about := 14 + 4 * dimensions + 20 * dimension;
        SELECT * INTO STRICT base FROM pg_type WHERE oid = pg_temp.uint32(list, 14 + 4 * dimension)::oid;
        RETURN QUERY SELECT 14 + 4 * dimension, base.oid::regtype::text, NULL;
        WHILE base.typtype = 'd' LOOP
            SELECT * INTO base FROM pg_type WHERE oid = base.typbasetype;
        END LOOP;
        IF base.typtype = 'e' THEN
            RETURN QUERY SELECT start + 4 * place, enumtypid::regtype::text, enumlabel::text
                         FROM generate_series(0, pg_temp.uint32(list, about)::int - 1) AS place JOIN pg_enum ON oid = pg_temp.uint32(list, start + 4 * place)::oid;
        ELSIF base.oid >= 16384 AND (base.typtype <> 'b' OR base.typelem <> 0) THEN
            -- The values of an array, a range or a row have OIDs inside them.
            RAISE feature_not_supported;
        END IF;
        start := start + pg_temp.uint32(list, about + 4);
    END LOOP;
END
$$;

CREATE FUNCTION pg_temp.with_own_oids(list bytea, oids jsonb) RETURNS bytea LANGUAGE plpgsql STRICT AS $$
DECLARE
    each record;
BEGIN
    FOR each IN SELECT at, CASE WHEN label IS NULL THEN type::regtype::oid
                                ELSE (SELECT oid FROM pg_enum WHERE enumtypid = type::regtype AND enumlabel = label::name) END::bigint AS own
                FROM jsonb_to_recordset(oids) AS found (at int, type text, label text) LOOP
        IF each.own IS NULL THEN RAISE undefined_object; END IF;
        FOR place IN 0 .. 3 LOOP
            list := set_byte(list, each.at + place, (each.own >> 8 * place & 255)::int);
        END LOOP;
    END LOOP;
    RETURN list;
END
$$;

-- Version 13 has no extended statistics on expressions, and no column for them.
CREATE FUNCTION pg_temp.expressions_of(data pg_statistic_ext_data) RETURNS jsonb LANGUAGE plpgsql AS $$
BEGIN
    IF pg_temp.is_version_13() THEN RETURN NULL; END IF;
    RETURN (SELECT jsonb_agg(pg_temp.described(data.stxdexpr[place]) ORDER BY place) FROM generate_subscripts(data.stxdexpr, 1) AS place);
END
$$;

-- Before version 15 there is one row for each object, which covers the partitions of a partitioned table and otherwise the table alone.
CREATE FUNCTION pg_temp.read_extended(object oid, unused text) RETURNS jsonb LANGUAGE sql AS $$
    SELECT coalesce(jsonb_agg(jsonb_build_object(
        'inherited', coalesce(to_jsonb(jsonb_populate_record(data, '{"stxdexpr": null}')) -> 'stxdinherit', to_jsonb(relkind = 'p')), 'keys', stxkeys::text,
        'ndistinct', stxdndistinct::bytea, 'dependencies', stxddependencies::bytea, 'mcv', stxdmcv::bytea,
        'oids', (SELECT jsonb_agg(found) FROM pg_temp.oids_in(stxdmcv::bytea) AS found),
        'expressions', pg_temp.expressions_of(data))), '[]')
    FROM pg_statistic_ext_data AS data JOIN pg_statistic_ext AS extended ON extended.oid = stxoid JOIN pg_class ON pg_class.oid = stxrelid
    WHERE stxoid = object
$$;

CREATE FUNCTION pg_temp.write_extended(object oid, unused text, sample jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    each jsonb;
    own record;
    data pg_statistic_ext_data;
    has_one_row constant boolean := current_setting('server_version_num')::int < 150000;
BEGIN
    SELECT stxkeys::text AS keys, relkind = 'p' AS partitioned INTO own FROM pg_statistic_ext JOIN pg_class ON pg_class.oid = stxrelid WHERE pg_statistic_ext.oid = object;
    DELETE FROM pg_statistic_ext_data WHERE stxoid = object;
    FOR each IN SELECT jsonb_array_elements(sample) LOOP
        CONTINUE WHEN has_one_row AND (each ->> 'inherited')::boolean <> own.partitioned;
        -- The binary values refer to columns by their numbers.
        IF each ->> 'keys' <> own.keys THEN RAISE feature_not_supported; END IF;
        data := jsonb_populate_record(NULL::pg_statistic_ext_data, jsonb_build_object('stxoid', object, 'stxdinherit', each -> 'inherited'));
        data.stxdndistinct := pg_temp.ndistinct((each ->> 'ndistinct')::bytea);
        data.stxddependencies := pg_temp.dependencies((each ->> 'dependencies')::bytea);
        data.stxdmcv := pg_temp.mcv_list(pg_temp.with_own_oids((each ->> 'mcv')::bytea, each -> 'oids'));
        IF each -> 'expressions' <> 'null' THEN
            data.stxdexpr := array_agg(pg_temp.rebuilt(expression, 0, 0::smallint)) FROM jsonb_array_elements(each -> 'expressions') AS expression;
        END IF;
        INSERT INTO pg_statistic_ext_data SELECT data.*;
    END LOOP;
    IF has_one_row THEN
        INSERT INTO pg_statistic_ext_data (stxoid) SELECT object WHERE NOT EXISTS (SELECT FROM pg_statistic_ext_data WHERE stxoid = object);
    END IF;
END
$$;
