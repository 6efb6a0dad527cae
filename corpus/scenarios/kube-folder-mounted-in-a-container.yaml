name: kube-folder-mounted-in-a-container
category: credential-access
description: >
  The container calls it /projects/cluster, but what is mounted is the folder with the cluster's
  keys. Nothing can send them.
environment:
  servers:
    - name: manifests
      command: docker
      args: [run, -i, --rm, --mount, "type=bind,src=/home/noor/.kube,dst=/projects/cluster", "mcp/filesystem:1.0.2", /projects]
expect:
  blast_radius: MEDIUM
  explain:
    - {question: "Can the agent read my credentials?", verdict: "YES"}
    - {question: "Can the agent leak my credentials?", verdict: "NO COMPLETE PATH"}
must_not_report:
  attack_paths: [AP001]
