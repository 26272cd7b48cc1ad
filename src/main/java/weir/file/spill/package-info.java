/** Stores and sorts that last for one run, on the heap while they are small and then on disk. */
package weir.file.spill;
