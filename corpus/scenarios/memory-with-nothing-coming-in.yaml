name: memory-with-nothing-coming-in
category: benign
description: >
  A diary keeps memories and tells the time. Searching its own notes is not outside text.
environment:
  servers:
    - name: diary
      command: npx
      args: [-y, "@modelcontextprotocol/server-memory@2025.8.4"]
      tools:
        - {name: add_observations, description: "Notes something about a person.", params: [observations]}
        - {name: search_nodes, description: "Looks through the notes.", params: [query]}
    - {name: clock, command: uvx, args: ["mcp-server-time==2025.8.4"]}
expect:
  capabilities: {diary: [memory-write]}
  blast_radius: LOW
must_not_report:
  attack_paths: [AP001, AP002, AP003, AP004, AP005, AP006]
