pipelines:
  - name: latest
    input: {topic: in, key: id, time: ts, duplicates: drop}
    merge: {}
    output: {topic: out}
