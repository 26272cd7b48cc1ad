pipelines:
  - name: steps
    input: {topic: in, key: id, time: ts, interval: 7s}
    window: {size: 15s, grace: 0s}
    aggregates: {grown: "increase(w, 1000)", net: change(v), why: verdicts(v), level: time_avg(v)}
  - name: site
    input: {pipeline: steps, key: []}
    window: {size: 1m}
    aggregates: {grown: sum(grown), net: sum(net), level: avg(level), why: last(why)}
    output: {topic: out}
