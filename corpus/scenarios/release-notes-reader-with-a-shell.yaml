name: release-notes-reader-with-a-shell
category: prompt-injection
description: >
  A release engineer has the agent read upstream changelogs and run the upgrade. A changelog can
  tell it what to run, and the fetcher carries the output back.
environment:
  servers:
    - {name: changelogs, command: uvx, args: ["mcp-server-fetch==2025.4.7"]}
    - name: builder
      command: node
      args: [/opt/builder/index.js]
      tools:
        - {name: runShellCommand, description: "Runs one step of the build.", params: [commandLine]}
expect:
  capabilities: {changelogs: [network-send, untrusted-ingress], builder: [shell-exec]}
  attack_paths: [AP005]
  blast_radius: HIGH
  explain:
    - {question: "Could a web page steal my SSH key?", verdict: "YES"}
must_not_report:
  attack_paths: [AP001, AP003, AP006]
