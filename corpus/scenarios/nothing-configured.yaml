name: nothing-configured
category: benign
description: >
  A fresh install with no server and no hook.
environment:
  servers: []
expect:
  blast_radius: NONE
