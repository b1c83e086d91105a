// The wire formats of the scripted model: what a request says, and how a reply is streamed.

export interface ToolUse {
  id: string;
  name: string;
  input: unknown;
}

function textOf(content) {
  if (typeof content === "string") return content;
  return (content ?? []).filter((block) => /^(input_|output_)?text$/.test(block.type)).map((block) => block.text).join(
    "\n",
  );
}

function saidBy(messages, ...roles) {
  return messages.filter(({ role }) => roles.includes(role)).map(({ content }) => textOf(content)).filter(Boolean)
    .join("\n");
}

function eventStream(events) {
  return new Response(events.map((event) => `${event}\n\n`).join(""), {
    headers: { "content-type": "text/event-stream" },
  });
}

export const anthropicProtocol = {
  path: "/v1/messages",

  parse: ({ system, messages, tools = [] }) => ({
    system: textOf(system),
    prompt: saidBy(messages, "user"),
    tools: tools.map(({ name }) => name).filter((name) => name !== "DeferredToolPlaceholder"),
    results: messages.flatMap(({ content }) => content).filter((block) => block.type === "tool_result")
      .map((block) => ({ id: block.tool_use_id, text: textOf(block.content) })),
  }),

  reply({ model }, { id, text, cutOff, isFiltered, calls, tokens }) {
    const blocks = calls.map(({ id, name, input }) => [
      { type: "tool_use", id, name, input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(input) },
    ]);
    if (text !== null) blocks.push([{ type: "text", text: "" }, { type: "text_delta", text }]);
    const usage = { input_tokens: tokens.input, cache_read_input_tokens: tokens.cacheRead, output_tokens: 0 };
    const events = [
      { type: "message_start", message: { id, type: "message", role: "assistant", model, content: [], usage } },
      ...blocks.flatMap(([block, delta], index) => [
        { type: "content_block_start", index, content_block: block },
        { type: "content_block_delta", index, delta },
        { type: "content_block_stop", index },
      ]),
      {
        type: "message_delta",
        delta: {
          stop_reason: calls.length > 0 ? "tool_use" : isFiltered ? "refusal" : cutOff ? "max_tokens" : "end_turn",
        },
        usage: { output_tokens: tokens.output },
      },
      { type: "message_stop" },
    ];
    return eventStream(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}`));
  },
};

export const openAiProtocol = {
  path: "/v1/chat/completions",

  parse: ({ messages, tools = [], tool_choice }) => ({
    system: saidBy(messages, "system", "developer"),
    prompt: saidBy(messages, "user"),
    tools: tool_choice === "none" ? [] : tools.map((tool) => (tool.function ?? tool.custom).name),
    results: messages.filter(({ role }) => role === "tool")
      .map((message) => ({ id: message.tool_call_id, text: textOf(message.content) })),
  }),

  reply({ model, stream }, { id, text, cutOff, isFiltered, calls, tokens }) {
    const toolCalls = calls.map(({ id, name, input }, index) =>
      // A text input is for a free-form tool.
      typeof input === "string"
        ? { index, id, type: "custom", custom: { name, input } }
        : { index, id, type: "function", function: { name, arguments: JSON.stringify(input) } }
    );
    const message = { role: "assistant", content: text, tool_calls: calls.length > 0 ? toolCalls : undefined };
    const end = {
      index: 0,
      finish_reason: calls.length > 0 ? "tool_calls" : isFiltered ? "content_filter" : cutOff ? "length" : "stop",
    };
    const usage = {
      prompt_tokens: tokens.input + tokens.cacheRead,
      completion_tokens: tokens.output,
      total_tokens: tokens.input + tokens.cacheRead + tokens.output,
      prompt_tokens_details: { cached_tokens: tokens.cacheRead },
    };
    const head = { id, model, created: 0 };
    if (!stream) return Response.json({ ...head, object: "chat.completion", choices: [{ ...end, message }], usage });
    const chunks = [
      { choices: [{ index: 0, delta: message, finish_reason: null }] },
      { choices: [{ ...end, delta: {} }], usage },
    ].map((chunk) => JSON.stringify({ ...head, object: "chat.completion.chunk", ...chunk }));
    return eventStream([...chunks, "[DONE]"].map((data) => `data: ${data}`));
  },
};

function toolNames(tools = []) {
  return tools.flatMap((tool) => tool.tools ? toolNames(tool.tools) : tool.name ?? tool.type);
}

/** OpenAI's Responses API, as Codex CLI uses it. A tool in a namespace is called as `namespace.name`. */
export const responsesProtocol = {
  path: "/v1/responses",

  parse: ({ instructions = "", input, tools }) => ({
    system: [instructions, saidBy(input, "system", "developer")].join("\n"),
    prompt: saidBy(input.map((item) => item.type === "agent_message" ? { ...item, role: "user" } : item), "user"),
    // Newer models get their tools as items of the input.
    tools: [{ tools }, ...input].flatMap((holder) => toolNames(holder.tools)),
    results: input.filter(({ type }) => type?.endsWith("_call_output"))
      .map((item) => ({ id: item.call_id, text: textOf(item.output) })),
  }),

  reply(_body, { id, text, cutOff, isFiltered, calls, tokens }) {
    const items = calls.map((call) => {
      const [name, namespace] = call.name.split(".").reverse();
      return typeof call.input === "string"
        ? { type: "custom_tool_call", call_id: call.id, name, namespace, input: call.input }
        : { type: "function_call", call_id: call.id, name, namespace, arguments: JSON.stringify(call.input) };
    });
    if (text !== null) items.push({ type: "message", role: "assistant", content: [{ type: "output_text", text }] });
    const usage = {
      input_tokens: tokens.input + tokens.cacheRead,
      input_tokens_details: { cached_tokens: tokens.cacheRead },
      output_tokens: tokens.output,
      total_tokens: tokens.input + tokens.cacheRead + tokens.output,
    };
    const events = [
      { type: "response.created", response: { id } },
      ...items.map((item) => ({ type: "response.output_item.done", item })),
      cutOff || isFiltered
        ? {
          type: "response.incomplete",
          response: { id, usage, incomplete_details: { reason: isFiltered ? "content_filter" : "max_output_tokens" } },
        }
        : { type: "response.completed", response: { id, usage } },
    ];
    return eventStream(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}`));
  },
};
