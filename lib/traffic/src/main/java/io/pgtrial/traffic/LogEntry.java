package io.pgtrial.traffic;

/**
 * One message of the severity LOG, whatever the log's format.
 *
 * @param session the same for all messages of one connection
 * @param database empty if the log does not say
 * @param detail empty if the message has none
 * @param line where the entry begins, counted from 1
 */
record LogEntry(String session, String database, String message, String detail, long line) {}
