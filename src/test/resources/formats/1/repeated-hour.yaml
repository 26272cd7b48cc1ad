pipelines:
  - name: repeated-hour
    input: {topic: in, key: id, time: ts, zone: Europe/Berlin}
    window: {size: 1h}
    aggregates: {total: sum(v)}
    output: {topic: out}
