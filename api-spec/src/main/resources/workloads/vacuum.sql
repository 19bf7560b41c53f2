VACUUM scan_rows;
