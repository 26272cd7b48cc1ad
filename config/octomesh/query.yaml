# From an AggregateStreamData@1 node over the archive 6a0000000000000000000001.
aggregates: [sum(Energy), min(DataQuality)]
group_by: [WellKnownName]
filter:
  - {field: WellKnownName, op: in, value: [BAKERY, MILL], required: true}
from: '2026-07-01T08:00:00Z'
to: '2026-07-01T08:30:00Z'
require_gap_free: true
expected_interval: 15m
