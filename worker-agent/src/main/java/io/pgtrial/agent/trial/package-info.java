/** Carries out an assignment: prepares its variants and datasets, then runs its trials. */
@NullMarked
package io.pgtrial.agent.trial;

import org.jspecify.annotations.NullMarked;
