/** The service's entry point. Each package below it is a feature, with its own routes and SQL. */
@NullMarked
package io.pgtrial.service;

import org.jspecify.annotations.NullMarked;
