# The five ways in which eKuiper's guide merges the sensors of one machine, each as a pipeline.
#
#   weir run config/ekuiper/config.yaml config/ekuiper/input.jsonl --pipeline paired

x-input: &input
  topic: sensors
  key: []                 # the whole stream is one machine; for several, name the field that tells them apart
  time: ts

pipelines:
  # A row for each message, like latest(temperature, 0).
  - name: each-message
    input: *input
    merge: &latest
      fields: [temperature, humidity]
      defaults: {temperature: 0, humidity: 0}
    output: {topic: each-message, time_format: epoch_ms, rename: {time: ts}}

  # A row for each temperature.
  - name: by-temperature
    input: *input
    merge: {<<: *latest, trigger: temperature}
    output: {topic: by-temperature, time_format: epoch_ms, rename: {time: ts}}

  # A row when two messages come close together.
  - name: paired
    input: *input
    merge: {<<: *latest, within: 10ms}
    output: {topic: paired, time_format: epoch_ms, rename: {time: ts}}

  # The fields as they stand at the end of each window, like merge_agg(*).
  - name: sampled
    input: *input
    merge: {}
    window: {size: 500ms}
    output: {topic: sampled, time_format: epoch_ms}

  # The mean of each field in each window.
  - name: averaged
    input: *input
    window: {size: 500ms}
    aggregates:
      temperature: avg(temperature)
      humidity: avg(humidity)
    output:
      topic: averaged
      time_format: epoch_ms
      fields: [temperature, humidity, window_end]
      rename: {window_end: ts}
