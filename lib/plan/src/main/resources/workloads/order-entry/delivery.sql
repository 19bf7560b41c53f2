${choose_home}
\set carrier random(1, 10)
SELECT deliver(:w, :carrier);
