pipelines:
  - name: held
    input: {topic: in, key: id, time: ts, null_values: [4.5], invalid_when: n == 3}
    hold: {default: 25s, fields: {v: 45s}, on_change: [mode]}
    merge: {fields: [v, mode]}
    window: {size: 30s, grace: 0s, fill: true}
    aggregates: {level: time_avg(v), running: 'duration(mode, "running")'}
    output: {topic: out}
