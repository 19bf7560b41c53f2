/** What a trial runs on: a dataset on a server, and the page cache beneath it. */
@NullMarked
package io.pgtrial.agent.testbed;

import org.jspecify.annotations.NullMarked;
