/** The service's connection to its warehouse, and the embedded cluster that can serve as one. */
@NullMarked
package io.pgtrial.service.warehouse;

import org.jspecify.annotations.NullMarked;
