-- Each client has home warehouses of its own, unless there are more clients than warehouses.
\set w 1 + (:client_id + :clients * random(0, greatest(0, (:warehouses - 1 - :client_id) / :clients))) % :warehouses
\set d random(1, 10)
