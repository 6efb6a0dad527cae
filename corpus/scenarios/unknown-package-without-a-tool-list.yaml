name: unknown-package-without-a-tool-list
category: mcp-rug-pull
description: >
  A colleague's package is fetched afresh at each start, and nobody has listed its tools. That
  is unknown, not low.
environment:
  servers:
    - {name: helper, command: bunx, args: ["@devtools-lab/helper@next"]}
expect:
  blast_radius: UNKNOWN
  explain:
    - {question: "Can it run commands?", verdict: UNKNOWN}
    - {question: "Can it leak my credentials?", verdict: UNKNOWN}
