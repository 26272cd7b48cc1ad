pipelines:
  - name: repeats
    input: {topic: in, key: id, time: ts, interval: 10s, duplicates: drop}
    window: {size: 1m}
    aggregates: {total: sum(v)}
    output: {topic: out}
