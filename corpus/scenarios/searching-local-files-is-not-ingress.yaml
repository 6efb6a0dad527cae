name: searching-local-files-is-not-ingress
category: false-positive
description: >
  A writer searches and edits their own drafts. The search brings in nobody else's text, so
  nothing can rewrite the agent.
environment:
  servers:
    - name: drafts
      command: npx
      args: [-y, "@modelcontextprotocol/server-filesystem@2025.8.21", /Users/dev/drafts]
      tools:
        - {name: search_files, description: "Looks for a pattern in file names.", params: [path, pattern]}
        - {name: edit_file, description: "Changes some lines.", params: [path, edits]}
expect:
  capabilities: {drafts: [file-read, file-write]}
must_not_report:
  attack_paths: [AP001, AP002, AP003, AP004, AP005, AP006]
  capabilities: {drafts: [untrusted-ingress]}
  blast_radius_above: MEDIUM
