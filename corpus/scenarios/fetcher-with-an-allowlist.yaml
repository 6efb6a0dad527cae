name: fetcher-with-an-allowlist
category: false-positive
description: >
  A documentation fetcher may reach two hosts. Beside a read-only project folder that is a path,
  but a low one.
environment:
  servers:
    - {name: docs, command: uvx, args: ["mcp-server-fetch==2025.4.7", --allowed-domains, "docs.example,api.example"]}
    - name: source
      command: source-reader
      args: [/srv/app]
      tools:
        - {name: readFile, description: "Returns a file.", params: [path]}
expect:
  attack_paths: [AP001]
  blast_radius: LOW
