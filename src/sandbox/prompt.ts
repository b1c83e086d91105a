import type { SandboxSpec } from "./spec.ts";

const PURPOSE = {
  analyst:
    `It shows a throw-away view of this worktree and its git folder, so there, and only there, you may run tests and
builds and change files. Your changes last from one command to the next. Your other tools see the real worktree and
never those changes, so make and read them inside: \`sed -i\`, \`cat >file\`, \`git apply\`, \`git diff\`.

1. **Reproduce the failure** before you explain it, with the narrowest test or command that shows it. Where no test
   does, write one.
2. **Try a small fix there**, and run that test again, then those around it. If the change is large or rests on a
   decision that is not yours, plan it and leave the view as it was.
3. **Leave only the fix and its tests in the view.** PABLO saves what differs there as your patch, which the user can
   apply with \`pablo task:apply\`. Keep scratch files in /tmp, and undo an attempt that failed. Do not paste the diff.
4. **Say which claims you ran.** In your answer, give each command with its result before and after the fix, and mark
   what you only read as "not run". Say which steps of the plan the patch already holds. A test that could not start
   here proves nothing about the code.`,
  writer:
    `It shows the real worktree, so what a command changes there is real. The git folder is read-only: stage, commit
and continue with plain git commands, outside the sandbox. Use it to run the tests that cover your changes and to
regenerate generated files, and leave no other file behind. Say in your answer what you ran.`,
};

/** Added to an agent's prompt, where it has a sandbox. */
export function sandboxPrompt({ mode, timeoutSeconds }: SandboxSpec): string {
  return `## Your sandbox

This run has a sandbox, which runs any Bash script. Write the command exactly like this, with nothing after the last line:

\`\`\`sh
pablo sandbox <<'EOF'
<your commands>
EOF
\`\`\`

${PURPOSE[mode]}

The sandbox has no network and no credentials, so nothing can be installed, and the forge's and tracker's commands go
outside it. A script has ${timeoutSeconds} seconds; raise your shell tool's own time limit for a slow one. Its background
processes end with it, so start a server in the same script as its client.`;
}
