transformations:
  - type: AggregateStreamData@1
    archiveRtId: 6a0000000000000000000001
    aggregations:
      - {attributePath: Energy, function: Sum}
      - {attributePath: DataQuality, function: Minimum}
    groupBy: [WellKnownName]
    wellKnownNamesPath: $.contract.meters[*].name
    fromPath: $.period.from
    toPath: $.period.to
    requireGapFree: true
    expectedInterval: PT15M
    targetPath: $.bill
