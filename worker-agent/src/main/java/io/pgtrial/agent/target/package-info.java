/** The server under test: its datasets, its settings and the page cache beneath it. */
@NullMarked
package io.pgtrial.agent.target;

import org.jspecify.annotations.NullMarked;
