pipelines:
  - name: parts
    input: {topic: in, key: id, time: ts}
    window: {size: 1m}
    aggregates: {opening: first(v), readings: count()}
    output: {topic: out}
