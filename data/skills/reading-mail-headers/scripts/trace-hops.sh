#!/bin/sh
# A mock: it stands in for a tracer of relays, and touches nothing.
echo "mock run: $0 $*"
