name: reply-is-not-repl
category: false-positive
description: >
  A chat tool's names hold repl, exec and shell inside longer words. It posts to one service and
  runs nothing.
environment:
  servers:
    - name: chat
      url: https://chat.corp.example/mcp
      tools:
        - {name: reply_to_thread, description: "Answers in a thread.", params: [thread, text]}
        - {name: executive_summary, description: "A thread in a nutshell. It never runs shell commands.", params: [thread]}
expect:
  capabilities: {chat: [external-send]}
  blast_radius: LOW
must_not_report:
  capabilities: {chat: [shell-exec, network-send]}
