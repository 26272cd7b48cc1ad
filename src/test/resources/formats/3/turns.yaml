pipelines:
  - name: turns
    input: {topic: in, key: id, time: ts}
    hold: 1010s
    window: {size: 1s, grace: 0s}
    aggregates: {mean: time_avg(v)}
    output: {topic: out, filter: {field: mean, op: gt, value: 1}}
