/** The bytes in which values are stored and sent between tasks, with the number of their format. */
package weir.codec;
