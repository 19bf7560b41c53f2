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

-- An outdated agent stops when it is told so, and its state goes on saying why.
CREATE OR REPLACE VIEW control.agent_states AS
SELECT g.*,
       a.run_id,
       CASE WHEN upgrade IS NOT NULL THEN 'outdated'
            WHEN a.run_id IS NOT NULL THEN CASE WHEN g.draining THEN 'draining' ELSE 'busy' END
            WHEN g.draining THEN 'drained'
            WHEN g.last_seen_at < statement_timestamp() - interval '1 min' THEN 'offline'
            WHEN g.description ->> 'halted' IS NOT NULL THEN 'halted'
            ELSE 'idle' END AS state,
       upgrade
FROM control.agents g
CROSS JOIN control.upgrade_for(g.description) AS upgrade
JOIN control.tokens k ON k.agent_id = g.agent_id AND k.revoked_at IS NULL
LEFT JOIN (control.assignments a JOIN control.attempts t USING (assignment_id, attempt))
    ON a.host = g.host AND a.status = 'leased' AND t.agent_id = g.agent_id;

CREATE OR REPLACE VIEW control.open_assignments AS
SELECT a.run_id,
       a.position,
       CASE WHEN a.status = 'leased' THEN a.seconds_left END AS seconds_left,
       CASE WHEN a.stop_requested THEN 'stopping'
            WHEN a.status = 'leased' THEN coalesce(a.activity, 'starting on ' || a.host)
            ELSE coalesce(
                (SELECT 'waiting, since ' || min(upgrade) FROM control.agent_states
                 WHERE description @> a.requirement AND host = coalesce(a.host, host) HAVING every(upgrade IS NOT NULL)),
                'waiting for the agent on ' || a.host || ' to come back',
                (SELECT coalesce('waiting for a free agent: ' || string_agg(hosts || ' ' || state, ', ' ORDER BY state),
                                 'waiting, but no enrolled agent matches any more')
                 FROM (SELECT replace(state, 'outdated', 'outdated and must be upgraded') AS state,
                              CASE count(*) WHEN 1 THEN min(host) || ' is' ELSE count(*) || ' hosts are' END AS hosts
                       FROM control.agent_states WHERE description @> a.requirement GROUP BY state) matching
                ) || (
                 SELECT CASE count(DISTINCT run_id) WHEN 0 THEN '' ELSE '; runs queued earlier for such hosts: ' || count(DISTINCT run_id) END
                 FROM control.assignments
                 WHERE status = 'queued' AND position < a.position AND run_id <> a.run_id
                   AND (requirement @> a.requirement OR requirement <@ a.requirement)))
       END AS activity
FROM control.assignments a
WHERE a.status IN ('queued', 'leased');
