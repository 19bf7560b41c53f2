-- What each assignment that has not ended is doing, or why it waits.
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
