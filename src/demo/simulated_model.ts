export type ScriptedTurn = { tool: string; input: unknown } | { answer: string };

export interface SimulatedModel extends AsyncDisposable {
  baseUrl: string;
  /** Sets the replies to the next requests. */
  play(turns: readonly ScriptedTurn[]): void;
}

/** An OpenAI-compatible server on loopback that reads its replies from a script. */
export function startSimulatedModel(): SimulatedModel {
  let remaining: ScriptedTurn[] = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    await request.text();
    const turn = remaining.shift();
    return turn ? reply(turn) : Response.json({ error: { message: "The script has ended" } }, { status: 400 });
  });
  return {
    baseUrl: `http://127.0.0.1:${server.addr.port}/v1`,
    play: (turns) => void (remaining = [...turns]),
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
}

function reply(turn: ScriptedTurn): Response {
  const choice = "answer" in turn ? { delta: { content: turn.answer }, finish_reason: "stop" } : {
    delta: {
      tool_calls: [
        { index: 0, id: crypto.randomUUID(), function: { name: turn.tool, arguments: JSON.stringify(turn.input) } },
      ],
    },
    finish_reason: "tool_calls",
  };
  const body = `data: ${JSON.stringify({ choices: [choice] })}\n\ndata: [DONE]\n\n`;
  return new Response(body, { headers: { "content-type": "text/event-stream" } });
}
