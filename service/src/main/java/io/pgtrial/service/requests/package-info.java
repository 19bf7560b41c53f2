/** Reads the bodies and parameters of requests, including those for paging and long polling. */
@NullMarked
package io.pgtrial.service.requests;

import org.jspecify.annotations.NullMarked;
