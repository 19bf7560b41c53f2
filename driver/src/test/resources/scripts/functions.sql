\set a random(-1000000, 1000000)
\set b random_gaussian(1, 1000000, 2.5)
\set c random_exponential(-50, 1000000, 3)
INSERT INTO log VALUES (:a, :b, :c);
\set a random_zipfian(1, 1000000, 1.2)
\set b random(0, 9223372036854775806)
\set c random(5, 5) + random_zipfian(3, 3, 2)
INSERT INTO log VALUES (:a, :b, :c);
\set a hash(:b)
\set b hash_fnv1a(:a)
\set c permute(:a, 1000003)
INSERT INTO log VALUES (:a, :b, :c);
\set a exp(1.5) + ln(:c + 1)
\set b pow(2, 0.5) * power(10, 20)
\set c -9223372036854775808
INSERT INTO log VALUES (:a, :b, :c);
\set a CASE WHEN random(1, 10) > random(1, 10) THEN random(1, 99) ELSE 1.0 / 3 END
\set b false AND random(1, 2) = 1
\set c least(random(1, 100), 50.5)
INSERT INTO log VALUES (:a::float8, :b::bool, :c);
