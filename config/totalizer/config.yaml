# A plant's historian sends tag and value. Instantaneous tags get plain hourly figures. Totalizers restart at about
# midnight, never on the dot, so their rows follow the real resets.
#
#   weir run config/totalizer/config.yaml config/totalizer/input.csv
#   weir run config/totalizer/config.yaml config/totalizer/input.csv --pipeline instantaneous

x-input: &input
  topic: historian
  key: [tag]
  time: time

pipelines:
  - name: instantaneous
    input: *input
    filter: {field: tag, op: like, value: PT-%}
    window: {size: 1h}
    aggregates:
      low: min(value)
      high: max(value)
      mean: avg(value)
    output: {topic: instantaneous-1h}

  - name: totalizers
    input: *input
    filter: {field: tag, op: like, value: FQ-%}
    window: {size: 1d}                # the expected period; cycles.periods sets another for single tags
    cycles:
      field: value
      drift: 2h                       # how early or late a reset may come
      threshold: 0.05                 # a fall to this share of the peak is a reset, unless the counter recovers
    aggregates:
      produced: increase(value)       # the sample's dropout to 0 at noon adds nothing
      peak: max(value)
    output: {topic: totalizers-1d}
