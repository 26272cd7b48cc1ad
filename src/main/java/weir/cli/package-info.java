/** The commands. */
package weir.cli;
