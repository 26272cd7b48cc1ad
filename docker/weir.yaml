# The config of compose.yaml. config/climate/input.jsonl has messages for it.

kafka:
  bootstrap.servers: kafka:19092

http:
  host: 0.0.0.0                       # inside the container; the port is published on loopback only
  token: ${WEIR_HTTP_TOKEN}

pipelines:
  - name: climate
    input: {topic: telemetry, key: device_id, time: ts}
    merge: {fields: [temperature, humidity, pressure]}
    window: {size: 1m, grace: 10s}
    aggregates:
      temperature_avg: avg(temperature)
      humidity_avg: avg(humidity)
      readings: count()
    output:
      topic: climate-1m
      types: {temperature: number, humidity: number, pressure: number}
    archive: {retention: 400d}
