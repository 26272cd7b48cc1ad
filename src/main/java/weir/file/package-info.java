/** Runs pipelines over files. */
package weir.file;
