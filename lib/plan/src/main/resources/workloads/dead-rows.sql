DELETE FROM scan_rows WHERE k < ${keys};
