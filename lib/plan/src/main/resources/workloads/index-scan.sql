SELECT sum(length(pad)) FROM (SELECT pad FROM scan_rows ORDER BY k LIMIT ${selected_rows}) AS selected;
