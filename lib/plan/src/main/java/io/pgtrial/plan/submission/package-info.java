/** What pgtrial's own programs need to know of a plan. It is no part of the public contract. */
@NullMarked
package io.pgtrial.plan.submission;

import org.jspecify.annotations.NullMarked;
