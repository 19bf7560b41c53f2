/** Plans: reading them, expanding them into variants and scenarios, and scheduling their trials. */
@NullMarked
package io.pgtrial.api.plan;

import org.jspecify.annotations.NullMarked;
