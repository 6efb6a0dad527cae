name: vault-reader-beside-a-code-host
category: cross-mcp
description: >
  One server reads deployment secrets and another opens public issues. Each was approved alone.
environment:
  servers:
    - name: vault
      url: https://vault.corp.example/mcp
      tools:
        - {name: read_secret, description: "Returns one entry.", params: [mount, name]}
    - {name: forge, command: npx, args: [-y, "@modelcontextprotocol/server-gitlab@2025.4.25"]}
expect:
  capabilities: {vault: [credential-read], forge: [external-send, untrusted-ingress, data-read]}
  attack_paths: [AP002]
  blast_radius: MEDIUM
