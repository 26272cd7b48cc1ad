/** Stores each row's latest revision in blocks of columns, and reads those back. */
package weir.query.archive;
