apiVersion: v2
name: weir
description: Turns the late, interleaved messages of IoT devices into figures, on Kafka Streams.
type: application
version: 0.2.0
appVersion: 0.2.0
