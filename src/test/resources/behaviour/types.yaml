- name: a declared column keeps one type
  config: |
    window: {size: 1m}
    aggregates: {total: sum(v), code: last(code), on: last(on), pieces: max(n)}
    output: {fields: [id, total, code, on, pieces], types: {id: text, total: double, code: text, on: boolean, pieces: integer}}
  input: |
    {"id":7,"ts":0,"v":0,"code":12,"on":1,"n":3.0}
    {"id":7,"ts":60,"v":0.5,"code":"E1","on":"False","n":"0042"}
    {"id":7,"ts":120,"code":{"a":[1]}}
  rows: |
    {"id":"7","total":0.0,"code":"12","on":true,"pieces":3}
    {"id":"7","total":0.5,"code":"E1","on":false,"pieces":42}
    {"id":"7","total":null,"code":"{\"a\":[1]}","on":null,"pieces":null}

- name: a value that does not fit its column is rescued, and no digit is lost
  config: |
    output: {rename: {x: p.x}, types: {n: integer, d: double, p.x: number, b: boolean, s: text}}
  input: |
    {"id":"a","ts":0,"n":2.5,"d":9007199254740993,"x":"ERR","b":2,"s":"a\u0000"}
    {"id":"a","ts":1,"n":18446744073709551615,"d":9007199254740992,"x":18446744073709551615}
    {"id":"a","ts":2,"x":NaN,"_rescued":5}
  rows: |
    {"id":"a","time":"1970-01-01T00:00:00Z","n":null,"d":9.007199254740992E15,"b":null,"s":null,"p":{"x":null},"_rescued":"{\"n\":2.5,\"d\":9007199254740993,\"p\":{\"x\":\"ERR\"},\"b\":2,\"s\":\"a\\u0000\"}"}
    {"id":"a","time":"1970-01-01T00:00:01Z","n":null,"d":9.007199254740992E15,"p":{"x":18446744073709551615},"_rescued":"{\"n\":18446744073709551615}"}
    {"id":"a","time":"1970-01-01T00:00:02Z","_rescued":"{\"_rescued\":5,\"p\":{\"x\":\"NaN\"}}","p":{"x":null}}

- name: a time is read in the input's zone and written in the output's, and json is text
  config: |
    input: {key: id, time: ts, zone: Europe/Berlin}
    window: {size: 1m}
    aggregates: {due: last(due), all: collect(v)}
    output: {zone: Asia/Kolkata, fields: [due, all], types: {due: time, all: json}}
  input: |
    {"id":"a","ts":0,"due":"13.07.2026 08:00","v":"x"}
    {"id":"a","ts":60,"due":"soon"}
  rows: |
    {"due":"2026-07-13T11:30:00+05:30","all":"[\"x\"]"}
    {"due":null,"all":"[]","_rescued":"{\"due\":\"soon\"}"}

- name: a counter with fractions that stands still gives no integer
  config: |
    window: {size: 1m}
    aggregates: {kwh: increase(total), pieces: increase(n)}
    output: {fields: [kwh, pieces]}
  input: |
    {"id":"a","ts":0,"total":10.5,"n":4}
    {"id":"a","ts":60,"total":10.5,"n":4}
    {"id":"a","ts":90,"n":1e30}
    {"id":"a","ts":120,"total":11.0,"n":5}
    {"id":"a","ts":300,"total":11.0,"n":5}
  rows: |
    {"kwh":0.0,"pieces":0}
    {"kwh":0.5,"pieces":1}
    {"kwh":0.0,"pieces":0}
    {"kwh":0.0,"pieces":0}
    {"kwh":0.0,"pieces":0}
    {"kwh":0.0,"pieces":0}

- name: a decimal that no double holds adds up, stays whole as text, and is rescued from a numeric column
  config: |
    window: {size: 1m}
    aggregates: {total: sum(v), exact: last(v), near: last(v)}
    output: {fields: [total, exact, near], types: {exact: text, near: number}}
  input: |
    {"id":"a","ts":0,"v":"1.5"}
    {"id":"a","ts":1,"v":"0.250000000000000000001"}
    {"id":"a","ts":60,"v":"0.10000000000000001"}
    {"id":"a","ts":120,"v":" 2.50"}
  rows: |
    {"total":1.75,"exact":"0.250000000000000000001","near":0.25,"_rescued":"{\"near\":\"0.250000000000000000001\"}"}
    {"total":0.1,"exact":"0.10000000000000001","near":0.1}
    {"total":2.5,"exact":" 2.50","near":2.5}
