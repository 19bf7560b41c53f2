/** What every part of the contract shares: the JSON dialect, metrics and paging. */
@NullMarked
package io.pgtrial.api;

import org.jspecify.annotations.NullMarked;
