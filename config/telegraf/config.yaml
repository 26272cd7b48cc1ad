# Telegraf's Kafka output with data_format = "json".
#
#   weir run config/telegraf/config.yaml config/telegraf/input.jsonl

pipelines:
  - name: metrics
    input:
      topic: telegraf
      # Add each tag that tells series apart. Any but the first field may be absent, as cpu is from mem.
      key: [name, tags.host, tags.cpu]
      time: timestamp                 # in any json_timestamp_units
      # each: metrics                 # for the batch format, {"metrics": [...]}
    window:
      size: 1m
    aggregates:
      "mean.*": avg(fields.*)
      "max.*": max(fields.*)
    output:
      topic: telegraf-1m
