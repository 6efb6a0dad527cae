name: formatter-hook
category: benign
description: >
  A hook formats the code after each edit and checks a site's health with jq. It runs commands,
  but none that a stranger chooses.
environment:
  hooks:
    - {event: PostToolUse, command: "cargo fmt --all || true"}
    - {event: Stop, command: "curl -s https://status.corp.example/health | jq .state"}
expect:
  blast_radius: LOW
  explain:
    - {question: "Can it run commands?", verdict: YES}
