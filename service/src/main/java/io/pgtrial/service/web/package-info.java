/** What all routes share: errors, paging, long polls and the published specification. */
@NullMarked
package io.pgtrial.service.web;

import org.jspecify.annotations.NullMarked;
