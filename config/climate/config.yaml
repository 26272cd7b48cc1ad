# Each message brings one reading of one device. A row a minute joins them: the latest value of each field,
# and figures over the minute's readings.
#
#   weir run config/climate/config.yaml config/climate/input.jsonl
#   weir serve config/climate/config.yaml

kafka:
  bootstrap.servers: localhost:9092   # KAFKA_BOOTSTRAP_SERVERS overrides it

pipelines:
  - name: climate
    input:
      topic: telemetry
      key: [device_id]
      time: ts                        # ISO 8601, or a number since 1970 in any unit
    merge:
      # A value is carried into later rows until the next one comes, but is averaged only where it was read.
      fields: [temperature, humidity, pressure]
    window:
      size: 1m
      grace: 10s                      # a later reading still counts: it sends the row's next revision
    aggregates:
      temperature_avg: avg(temperature)
      humidity_avg: avg(humidity)
      readings: count()
    output:
      topic: climate-1m
