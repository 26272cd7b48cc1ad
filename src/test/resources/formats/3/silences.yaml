pipelines:
  - name: silences
    input: {topic: in, key: id, time: ts}
    merge: {fields: [v]}
    window: {silent: 15s}
    output: {topic: out, filter: {field: open, op: eq, value: false}}
