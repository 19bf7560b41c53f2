/** Plans: reading them, expanding them into variants and scenarios, and scheduling their trials. */
@NullMarked
package io.pgtrial.plan;

import org.jspecify.annotations.NullMarked;
