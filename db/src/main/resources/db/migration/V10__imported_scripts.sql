-- The paths and weights of an imported trial's scripts, which keep different scripts of one name in separate series.

ALTER TABLE warehouse.trials ADD imported_scripts text;
