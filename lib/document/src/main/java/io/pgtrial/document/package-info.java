/** Reads the YAML and JSON that people write, and collects every error with its place. */
@NullMarked
package io.pgtrial.document;

import org.jspecify.annotations.NullMarked;
