pipelines:
  - name: spans
    input: {topic: in, key: id, time: ts, interval: 10s}
    output: {topic: out}
    archive: {retention: 400d}
