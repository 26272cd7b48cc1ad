/** Turns one message into readings or rejections, by a pipeline's {@code input} settings. */
package weir.message;
