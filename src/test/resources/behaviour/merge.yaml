- name: with neither merge nor window a record passes as its key, its time and its other fields
  config: "input: {key: meta.id, time: meta.at}"
  input: '{"meta":{"id":"a","at":1.5,"fw":2},"t":null,"xs":[1]}'
  rows: |
    {"id":"a","time":"1970-01-01T00:00:01.500Z","meta":{"fw":2},"t":null,"xs":[1]}

- name: a default stands in until the field is seen, and not once it has expired
  config: |
    hold: 10s
    merge: {fields: [door, lux], defaults: {door: shut}}
  input: |
    {"id":"a","ts":0,"lux":5}
    {"id":"a","ts":1,"door":"open"}
    {"id":"a","ts":10.999,"lux":6}
    {"id":"a","ts":11,"lux":7}
  table: |
    time   door lux
    0      shut 5
    1      open 5
    10.999 open 6
    11     null 7

- name: an older record emits only if it brings news, and of equal times the later wins
  config: "merge: {}"
  input: |
    {"id":"a","ts":9,"env":{"t":1}}
    {"id":"a","ts":8,"env":{"t":2}}
    {"id":"a","ts":7,"env":{"t":3,"h":4}}
    {"id":"a","ts":9,"env":{"t":5,"h":null}}
    {"id":"a","ts":10,"env":"off"}
    {"id":"a","ts":11,"env":{"t":6}}
  table: |
    time env
    9    {"t":1}
    9    {"h":4,"t":1}
    9    {"h":4,"t":5}
    10   off
    11   {"t":6}

- name: a time ahead of the wall clock counts as now
  config: "merge: {fields: t}"
  input: |
    {"id":"a","ts":"2026-07-01T20:00:00Z","t":1}
    {"id":"a","ts":"2026-07-01T00:00:00Z","t":2}
  table: |
    time                 t
    2026-07-01T00:00:00Z 1
    2026-07-01T00:00:00Z 2

- name: trigger, within and complete must all agree
  config: "merge: {fields: [weight, tag], trigger: weight, within: 2s, complete: true}"
  input: |
    {"id":"a","ts":0,"weight":1}
    {"id":"a","ts":1,"weight":2}
    {"id":"a","ts":2,"tag":"cow"}
    {"id":"a","ts":3,"weight":3}
    {"id":"a","ts":5,"weight":4}
    {"id":"a","ts":6,"weight":null}
  table: |
    time weight tag
    3    3      cow

- name: derive sees merged values, and is absent while an input is
  config: |
    hold: 5s
    merge: {fields: [supply, back]}
    derive: {drop: supply - back, half: drop / 2}
  input: |
    {"id":"a","ts":0,"supply":70}
    {"id":"a","ts":1,"back":45}
    {"id":"a","ts":5,"back":40}
  table: |
    time half
    0    null
    1    12.5
    5    null

- name: in a window a derived value is a reading once for each time, and a carried value is none
  config: |
    merge: {fields: [supply, back]}
    derive: {drop: supply - back}
    window: {size: 10s}
    aggregates: {drops: collect(drop), supplies: count(supply)}
  input: |
    {"id":"a","ts":14,"back":50}
    {"id":"a","ts":3,"back":40}
    {"id":"a","ts":3,"supply":75}
    {"id":"a","ts":1,"supply":70}
    {"id":"a","ts":15,"battery":3}
  table: |
    window_start supply drop drops supplies
    0            75     35   [35]  2
    10           75     25   [25]  0
