pipelines:
  - name: sites
    input: {key: {id: site}, time: ts, interval: 5s}
    lookup: {table: pins.csv, match: id, add: site, since: from}
    window: {size: 20s}
    aggregates: {total: sum(v), n: count()}
