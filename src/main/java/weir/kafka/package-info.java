/** What all parts of the Kafka driver share: the names and layout of a pipeline's topics, and the kinds of failure. */
package weir.kafka;
