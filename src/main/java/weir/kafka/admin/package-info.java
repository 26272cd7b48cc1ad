/** Settings of Kafka's clients, and all that creates, checks or deletes topics. */
package weir.kafka.admin;
