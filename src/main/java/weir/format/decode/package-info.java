/** Chooses the decoder for a pipeline's messages and the reader for a file, and takes off a registry's framing. */
package weir.format.decode;
