pipelines:
  - name: forgotten
    input: {topic: in, key: id, time: ts}
    merge: {fields: [mode]}
    window: {size: 10s, grace: 0s, corrections: 20s}
    aggregates: {total: sum(v)}
    output: {topic: out}
