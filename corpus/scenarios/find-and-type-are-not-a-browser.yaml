name: find-and-type-are-not-a-browser
category: false-positive
description: >
  A language server finds references and shows types. Those are a browser's verbs too.
environment:
  servers:
    - name: symbols
      command: symbols-lsp-bridge
      tools:
        - {name: find_references, description: "Where a symbol is used.", params: [symbol]}
        - {name: type_of, description: "The type of an expression.", params: [symbol]}
        - {name: hover, description: "The symbol's documentation.", params: [symbol]}
expect:
  blast_radius: LOW
must_not_report:
  capabilities: {symbols: [browser, network-send, untrusted-ingress]}
