pipelines:
  - name: superseded
    input: {topic: in, key: id, time: ts}
    merge: {}
    output: {topic: out}
