pipelines:
  - name: covered
    input: {topic: in, key: id, time: ts, interval: 10s}
    window: {size: 1m}
    aggregates: {total: sum(v), mean: time_avg(v)}
    output: {topic: out}
