import { basename, join } from "node:path";
import { findTool } from "../../scripts/testing/tools.ts";
import { listFolder } from "../../src/platform/files.ts";
import { sha256 } from "../../src/platform/sha256.ts";
import type { Sandbox } from "./sandbox.ts";

const SETTINGS = {
  security: { auth: { selectedType: "gemini-api-key" } },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
};

export function trustFolder(box: Sandbox, top: string) {
  box.write(join(box.home, ".gemini/trustedFolders.json"), JSON.stringify({ [top]: "TRUST_FOLDER" }));
}

export function acknowledgeAgents(box: Sandbox, top: string) {
  const folder = join(top, ".gemini/agents");
  const hashes = listFolder(folder).map((
    { name },
  ) => [basename(name, ".md"), sha256(Deno.readFileSync(join(folder, name)))]);
  box.write(
    join(box.home, ".gemini/acknowledgments/agents.json"),
    JSON.stringify({ [top]: Object.fromEntries(hashes) }),
  );
}

/**
 * Runs the real Gemini CLI, with every call approved, on a local model. `script` is given each request and returns the
 * calls of the reply, each as `[tool, input]`; with none, the model ends its turn.
 */
export async function runGemini(box: Sandbox, cwd: string, prompt: string, script, settings = {}) {
  const requests = [];
  await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (httpRequest) => {
    if (!httpRequest.url.includes(":streamGenerateContent")) return new Response(null, { status: 404 });
    const request = parseRequest(await httpRequest.json());
    requests.push(request);
    const calls = script(request).map(([name, args]) => ({ functionCall: { name, args } }));
    const content = { role: "model", parts: calls.length > 0 ? calls : [{ text: "Done." }] };
    return new Response(`data: ${JSON.stringify({ candidates: [{ content, finishReason: "STOP" }] })}\n\n`, {
      headers: { "content-type": "text/event-stream" },
    });
  });
  box.write(join(box.home, ".gemini/settings.json"), JSON.stringify({ ...SETTINGS, ...settings }));
  const env = {
    GEMINI_API_KEY: "dummy-key",
    GOOGLE_GEMINI_BASE_URL: `http://127.0.0.1:${server.addr.port}`,
    GEMINI_CLI_NO_RELAUNCH: "true",
  };
  const argv = [findTool("node"), findTool("gemini"), "--model", "gemini-2.5-pro", "--yolo", "--prompt", prompt];
  return { ...await box.run(argv, { cwd, env }), requests };
}

function parseRequest({ systemInstruction, contents, tools = [] }) {
  const parts = contents.filter(({ role }) => role === "user").flatMap(({ parts }) => parts);
  const textOf = (parts) => parts.flatMap(({ text }) => text ?? []).join("\n");
  return {
    system: textOf(systemInstruction.parts),
    prompt: textOf(parts),
    tools: tools.flatMap(({ functionDeclarations = [] }) => functionDeclarations.map(({ name }) => name)).sort(),
    results: parts.flatMap(({ functionResponse }) => functionResponse ? JSON.stringify(functionResponse.response) : []),
  };
}
