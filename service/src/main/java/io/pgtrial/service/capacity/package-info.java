/** What each host can serve, and what that means for the organisation's services. */
@NullMarked
package io.pgtrial.service.capacity;

import org.jspecify.annotations.NullMarked;
