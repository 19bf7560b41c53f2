SELECT sum(length(pad)) FROM scan_rows WHERE k < ${selected_keys};
