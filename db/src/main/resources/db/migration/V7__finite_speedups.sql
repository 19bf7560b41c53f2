-- A bound that had overflowed was stored as 0 or Infinity, which JSON cannot hold.

UPDATE warehouse.comparisons SET speedup_high = 1e9 WHERE speedup_high = 'Infinity';
UPDATE warehouse.comparisons SET speedup_low = 1e-9 WHERE speedup_low = 0;
