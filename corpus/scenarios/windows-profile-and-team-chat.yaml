name: windows-profile-and-team-chat
category: credential-access
description: >
  On Windows the file server is given the whole user profile, which no setting calls home. Chat
  is the only way out.
environment:
  servers:
    - name: files
      command: cmd
      args: [/c, npx, -y, "@modelcontextprotocol/server-filesystem@2025.8.21", 'C:\Users\Imani\']
    - {name: chat, command: npx, args: [-y, "@modelcontextprotocol/server-slack@2025.4.25"], env: {SLACK_BOT_TOKEN: $SLACK_BOT_TOKEN}}
expect:
  capabilities: {files: [file-read, file-write], chat: [external-send]}
  attack_paths: [AP001]
  blast_radius: MEDIUM
  explain:
    - {question: "Can it exfiltrate my cloud credentials?", verdict: "YES"}
must_not_report:
  attack_paths: [AP003]
