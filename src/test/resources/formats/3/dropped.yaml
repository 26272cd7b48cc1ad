pipelines:
  - name: dropped
    input: {topic: in, key: id, time: ts}
    window: {size: 1s, grace: 0s, corrections: 10s}
    aggregates: {total: sum(v)}
    forget: 5s
    output: {topic: out}
