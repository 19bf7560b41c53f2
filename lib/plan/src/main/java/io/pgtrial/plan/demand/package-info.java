/** The demand file: what each service must serve, and what each machine costs. */
@NullMarked
package io.pgtrial.plan.demand;

import org.jspecify.annotations.NullMarked;
