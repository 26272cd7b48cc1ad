apiVersion: v2
name: weir
description: Turns the late, interleaved messages of IoT devices into figures, on Kafka Streams.
type: application
version: 0.1.0
appVersion: 0.1.0
