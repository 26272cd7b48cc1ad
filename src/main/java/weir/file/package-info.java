/** Runs pipelines over files, and prints their rows. */
package weir.file;
