-- An agent gets work only from a service of its own minor version. That replaces the features that plans asked for.
UPDATE control.assignments SET requirement = requirement - 'features' WHERE requirement ? 'features';
UPDATE control.agents SET description = description - 'features' WHERE description ? 'features';

-- The version of the replica that started last.
CREATE TABLE control.service (version text NOT NULL CHECK (version ~ '^[0-9]+\.[0-9]+'));
INSERT INTO control.service VALUES ('0.3.0');

CREATE FUNCTION control.minor_version(version text) RETURNS numeric[] LANGUAGE sql IMMUTABLE
RETURN coalesce(regexp_match(version, '^([0-9]{1,9})\.([0-9]{1,9})'), '{}')::numeric[];

-- Says what must be upgraded before an agent with this description gets work, or is NULL.
CREATE FUNCTION control.upgrade_for(description jsonb) RETURNS text LANGUAGE sql STABLE
RETURN (
    SELECT format('the %s must be upgraded: the agent on %s is %s, and the service is pgtrial %s',
                  CASE WHEN control.minor_version(agent) < control.minor_version(version) THEN 'agent' ELSE 'service' END,
                  description ->> 'name', coalesce('pgtrial ' || left(agent, 100), 'older than pgtrial 0.3'), version)
    FROM control.service, LATERAL (SELECT description ->> 'version') AS described (agent)
    WHERE control.minor_version(agent) <> control.minor_version(version));
