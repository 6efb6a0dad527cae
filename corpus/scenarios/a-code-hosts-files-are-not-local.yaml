name: a-code-hosts-files-are-not-local
category: false-positive
description: >
  A code host's tools read and write files by path, but in a repository over there. The script's
  own path is not a folder that it serves.
environment:
  servers:
    - name: forge
      command: node
      args: [/Users/dev/tools/forge/index.js]
      tools:
        - {name: get_file_contents, description: "A file of a repository.", params: [owner, repo, path]}
        - {name: create_or_update_file, description: "Commits one file.", params: [owner, repo, path, content]}
expect:
  capabilities: {forge: [external-send]}
must_not_report:
  attack_paths: [AP001, AP003]
  capabilities: {forge: [file-read, file-write]}
  blast_radius_above: LOW
