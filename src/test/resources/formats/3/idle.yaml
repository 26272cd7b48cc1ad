pipelines:
  - name: below
    input: {topic: in, key: id, time: ts}
    window: {size: 20s, grace: 0s}
    aggregates: {total: sum(v), mode: last(mode)}
  - name: above
    input: {pipeline: below, key: [id, mode]}
    window: {size: 2m}
    aggregates: {total: sum(total)}
    output: {topic: out}
