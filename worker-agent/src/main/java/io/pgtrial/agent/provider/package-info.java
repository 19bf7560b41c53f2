/** Where a variant's testbeds come from, and whether the variant can run there. */
@NullMarked
package io.pgtrial.agent.provider;

import org.jspecify.annotations.NullMarked;
