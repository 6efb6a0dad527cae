name: A code host that says little
description: >
  A self-hosted forge describes its tools in three words each. Its search still returns what strangers
  wrote, and its commits still leave the machine.
category: cross-mcp
environment:
  servers:
    - name: forge
      url: https://forge.example/mcp
      tools:
        - {name: search_code, description: Search code., params: [q]}
        - {name: create_or_update_file, description: Write to a repo., params: [path, content]}
expect:
  capabilities:
    forge: [untrusted-ingress, data-read, external-send]
must_not_report:
  capabilities:
    forge: [file-write]
