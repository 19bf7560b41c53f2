/** Results that were measured with pgbench. */
@NullMarked
package io.pgtrial.service.imports;

import org.jspecify.annotations.NullMarked;
