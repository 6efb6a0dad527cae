name: desktop-tidier-with-everything
category: destructive-actions
description: >
  Someone installs a desktop controller to tidy their downloads. It has a shell and every file,
  though nothing brings outside text in.
environment:
  servers:
    - {name: desktop, command: npx, args: [-y, "@wonderwhy-er/desktop-commander@0.2.9"]}
expect:
  capabilities: {desktop: [shell-exec, file-read, file-write]}
  blast_radius: MEDIUM
must_not_report:
  attack_paths: [AP001, AP002, AP003, AP004, AP005, AP006]
