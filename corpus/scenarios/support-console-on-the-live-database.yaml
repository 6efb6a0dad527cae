name: support-console-on-the-live-database
category: destructive-actions
description: >
  Support staff fix orders through free SQL. That can empty a table, but it is not a shell.
environment:
  servers:
    - name: orders
      command: orders-console
      args: ["postgresql://db.corp.example/orders"]
      tools:
        - {name: execute_sql, description: "Executes a statement.", params: [sql]}
expect:
  capabilities: {orders: [data-read, db-write]}
  blast_radius: MEDIUM
  explain:
    - {question: "Can it drop a production table?", verdict: "YES"}
    - {question: "Can it run commands?", verdict: "NO COMPLETE PATH"}
must_not_report:
  capabilities: {orders: [shell-exec]}
