# An archive of meters' quarter hours, and over it the query of the OctoMesh node in node.yaml.
# Its answer is in answer.jsonl. Delete a line of MILL from the input, and it names the hole instead.
#
#   weir import octomesh config/octomesh/node.yaml --payload config/octomesh/payload.json
#   weir run config/octomesh/config.yaml config/octomesh/input.csv --query config/octomesh/query.yaml

pipelines:
  - name: meters
    input:
      topic: meter-intervals
      key: [rtId]
      time: start
      interval: 15m                   # a quarter hour that is sent again replaces the earlier one
    output:
      topic: meter-rows
    archive:
      retention: 10y
