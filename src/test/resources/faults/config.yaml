x-input: &input {topic: in, key: id, time: ts}

pipelines:
  - name: minutes
    input: *input
    merge: {fields: [temperature, mode]}
    hold: 2m
    window: {size: 1m}
    aggregates:
      readings: count()
      total: sum(units)
      warmest: max(temperature)
      mean: time_avg(temperature)
      # Comes and goes with each change of config. A sum shows any reading that it lacks.
      extra: sum(counter)
    output: {topic: minutes}
    archive: {retention: 36500d}

  - name: quarters
    input: {pipeline: minutes}
    window: {size: 15m}
    aggregates: {readings: sum(readings), total: sum(total)}
    output: {topic: quarters}
    archive: {retention: 36500d}

  - name: cycles
    input: *input
    window: {size: 30m}
    cycles: {field: counter, drift: 3m}
    aggregates: {produced: increase(counter), restarts: resets(counter), readings: count()}
    output: {topic: cycles}

  - name: latest
    input: *input
    merge: {fields: [units, mode]}
    output: {topic: latest}

  # RunsAudit knows these settings.
  - name: runs
    input: *input
    hold: 12s
    window: {while: units > 500, until: units < 150, for: 10s, gap: 8s, grace: 2s}
    aggregates: {readings: count(), total: sum(units)}
    output: {topic: runs}
    archive: {retention: 36500d}
