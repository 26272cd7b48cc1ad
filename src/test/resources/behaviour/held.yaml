- name: a null value and a bad value end the hold, and a plain null does not
  config: |
    input: {key: id, time: ts, null_values: [unavailable]}
    hold: 100s
    window: {size: 1m}
    aggregates: {area: "integral(v, 1s)", n: count()}
  input: |
    {"id":"a","ts":0,"v":1}
    {"id":"a","ts":5,"v":null}
    {"id":"a","ts":10,"v":"unavailable"}
    {"id":"a","ts":20,"v":100}
    {"id":"a","ts":23,"v":"ERR"}
  rejected: bad_value
  table: |
    window_start area n
    0            310.0  5

- name: an invalid record is in no count, gives no row, and changes neither a merge nor a counter
  config: |
    input: {key: id, time: ts, invalid_when: q != 'Good'}
    hold: 30s
    merge: {fields: [v]}
    window: {size: 1m}
    aggregates: {area: "integral(v, 1s)", n: count(), grown: increase(c)}
  input: |
    {"id":"a","ts":40,"v":1,"c":5,"q":"Good"}
    {"id":"a","ts":45,"v":2,"c":6}
    {"id":"a","ts":50,"v":9,"c":7,"q":"Bad"}
    {"id":"a","ts":300,"v":9,"c":8,"q":"Bad"}
    {"ts":301,"v":9,"q":"Bad"}
  table: |
    window_start area n grown v
    0            15.0   2 1     2
    60           null 0 null  null

- name: under pivot an invalid record ends only its tag, also at a time that another has ended
  config: |
    input: {key: id, time: ts, pivot: {name: tag, value: v}, invalid_when: q == 0, null_values: [-1], duplicates: drop}
    hold: 1m
    window: {size: 1m, fill: false}
    aggregates: {"*": "integral(*, 1s)"}
  input: |
    {"id":"a","ts":0,"tag":"x","v":1}
    {"id":"a","ts":0,"tag":"y","v":1}
    {"id":"a","ts":0,"tag":"z","v":1}
    {"id":"a","ts":10,"tag":"x","q":0}
    {"id":"a","ts":20,"tag":"y","v":-1}
    {"id":"a","ts":20,"tag":"z","v":-1}
  table: |
    x  y  z
    10.0 20.0 20.0

- name: what stands in place of an object or in an array ends the fields there
  config: |
    input: {key: id, time: ts, null_values: [offline]}
    hold: 1m
    window: {size: 1m}
    aggregates: {w: "integral(meter.w, 1s)", last: "integral(phases[-1], 1s)"}
  input: |
    {"id":"a","ts":0,"meter":{"w":1},"phases":[1,1]}
    {"id":"a","ts":10,"meter":"offline","phases":["offline",1]}
    {"id":"a","ts":20,"phases":[1,"offline"]}
  table: |
    w  last
    10.0 20.0

- name: a value that ends on an edge fills no window after it
  config: |
    input: {key: id, time: ts, invalid_when: bad}
    hold: 1h
    window: {size: 10s}
    aggregates: {mean: time_avg(v), high: max(w)}
  input: |
    {"id":"a","ts":5,"v":1,"w":2}
    {"id":"a","ts":20,"v":null,"w":null,"bad":true}
  table: |
    window_start mean
    0            1.0
    10           1.0

- name: nothing that is derived from a dead sensor's merged value holds
  config: |
    input: {key: id, time: ts, null_values: [dead]}
    hold: 1m
    merge: {fields: [volts, amps]}
    derive: {watts: volts * amps}
    window: {size: 1m, fill: false}
    aggregates: {area: "integral(watts, 1s)", n: count(watts)}
  input: |
    {"id":"a","ts":0,"volts":1,"amps":1}
    {"id":"a","ts":10,"volts":"dead"}
    {"id":"a","ts":20,"amps":2}
    {"id":"a","ts":50,"volts":1}
  table: |
    area n
    30.0 3

- name: a state that is sent on change pauses with its key, and so does what is derived from it
  config: |
    input: {key: id, time: ts, invalid_when: bad}
    hold: {default: 10s, on_change: [state]}
    derive: {running: state == 'RUN'}
    window: {size: 1m}
    aggregates: {run: 'duration(state, "RUN")', area: "integral(running, 1s)"}
  input: |
    {"id":"a","ts":0,"state":"RUN"}
    {"id":"a","ts":8,"temp":1}
    {"id":"a","ts":16,"temp":1,"bad":true}
    {"id":"a","ts":175,"temp":1}
  table: |
    window_start run area
    0            18  18.0
    120          5   5.0
    180          5   5.0

- name: a merge without a window holds each field for its own time
  config: |
    hold: {default: 5s, fields: {tank: 20s, "cells[0]": 10s}, on_change: [mode]}
    merge: {fields: [temp, tank.level, mode, "cells[0]"]}
  input: |
    {"id":"a","ts":0,"temp":1,"tank":{"level":2},"mode":"eco","cells":[3]}
    {"id":"a","ts":7}
    {"id":"a","ts":100}
  rows: |
    {"id":"a","time":"1970-01-01T00:00:00Z","temp":1,"tank":{"level":2},"mode":"eco","cells[0]":3}
    {"id":"a","time":"1970-01-01T00:00:07Z","temp":null,"tank":{"level":2},"mode":"eco","cells[0]":3}
    {"id":"a","time":"1970-01-01T00:01:40Z","temp":null,"tank":{"level":null},"mode":"eco","cells[0]":null}

- name: an invalid record with a span gives no cover
  config: |
    input: {key: id, time: ts, interval: 10s, invalid_when: q != 'Good'}
    window: {size: 1m}
    aggregates: {total: sum(v)}
  input: |
    {"id":"a","ts":0,"v":1,"q":"Good"}
    {"id":"a","ts":10,"v":1,"q":"Bad"}
  table: |
    total covered
    1     10

- name: a roll-up's values end as a pipeline's do
  config: |
    pipelines:
      - {name: below, input: {key: id, time: ts}}
      - name: above
        input: {pipeline: below, invalid_when: v < 0}
        hold: 1m
        window: {size: 1m}
        aggregates: {area: "integral(v, 1s)", n: count()}
  input: |
    {"id":"a","ts":0,"v":1}
    {"id":"a","ts":10,"v":-1}
  table: |
    area n
    10.0 1
