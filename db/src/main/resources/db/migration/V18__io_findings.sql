-- Earlier comparisons have their finding on asynchronous I/O only as a sentence.
UPDATE warehouse.comparisons
SET why = why || jsonb_build_object('asynchronous_io_finding', jsonb_build_object(
        'cause', known.cause, 'gained_anyway', why ->> 'asynchronous_io' LIKE 'The gain is not%'))
FROM (VALUES ('the data was cached', 'cached'),
             ('the plan has only index scans', 'index_scans_only'),
             ('the workload was CPU-bound', 'workload_cpu_bound'),
             ('the host was CPU-bound', 'host_cpu_bound'),
             ('the device was saturated', 'device_saturated')) AS known (clause, cause)
WHERE why ->> 'asynchronous_io' LIKE '%: ' || known.clause || '%';
