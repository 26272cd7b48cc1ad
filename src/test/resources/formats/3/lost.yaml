pipelines:
  - name: lost
    input: {topic: in, key: id, time: ts}
    window: {size: 10s, grace: 0s}
    aggregates: {total: sum(v)}
    output: {topic: out}
