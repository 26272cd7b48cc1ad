# The aggregate stage of Azure IoT Data Processor in stage.json. These are the settings that the first command prints.
#
#   weir import azure config/azure/stage.json --time .systemProperties.timestamp --key .systemProperties.partitionKey
#   weir run config/azure/config.yaml config/azure/input.jsonl

pipelines:
  - name: oven-summary
    input:
      topic: telemetry
      key: [systemProperties.partitionKey]   # the stage keeps partitions apart; weir keeps keys apart
      time: systemProperties.timestamp       # the stage names no time
    window:
      size: 10s
    aggregates:                              # outputPath: function(inputPath)
      payload.temperature.mean: avg(payload.temperature)
      payload.temperature.all: collect(payload.temperature)
      payload.fan: max(payload.fan-speed)
      topic: last(topic)
    output:
      topic: oven-summary-10s
