/** Says where windows begin and end, and how long they wait. */
package weir.window;
