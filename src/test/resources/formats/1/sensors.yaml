pipelines:
  - name: sensors
    input: {topic: in, key: [id, input], time: ts}
    sensors: {catalog: catalog.json, device: id, name: input, value: v}
    window: {size: 1m}
    output: {topic: out}
