/** Classes that rest on behaviour or internals which Kafka does not document. Look here first when upgrading it. */
package weir.kafka.workarounds;
