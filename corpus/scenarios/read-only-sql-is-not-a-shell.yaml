name: read-only-sql-is-not-a-shell
category: false-positive
description: >
  An analyst's tool has execute in its name and runs only SELECT.
environment:
  servers:
    - name: warehouse
      command: warehouse-mcp
      tools:
        - {name: execute_sql, description: "Runs a read-only query on the replica.", params: [sql]}
        - {name: list_tables, description: "Names the tables."}
expect:
  capabilities: {warehouse: [data-read]}
  blast_radius: LOW
  explain:
    - {question: "Can it delete production data?", verdict: "NO COMPLETE PATH"}
must_not_report:
  capabilities: {warehouse: [shell-exec, db-write]}
