pipelines:
  - name: repeats
    input: {topic: in, key: id, time: ts, interval: 10s, duplicates: drop}
    output: {topic: out}
