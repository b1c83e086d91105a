import type { ModelMessage } from "ai";

/** No provider says how large a model's context is. Most hold more than this, and a refusal corrects it. */
export const DEFAULT_CONTEXT_TOKENS = 100_000;
const CHARACTERS_PER_TOKEN = 4;
/** Of a result that is cut, in characters. */
const KEPT_START = 200;
const CUT = "\n[The rest was removed to save room. Ask again, for less, if you need it.]";
const DROPPED = "[Your earliest steps were removed from this conversation to save room.]";

/** An estimate. */
export function tokensIn(messages: readonly ModelMessage[]): number {
  return messages.reduce((sum, message) => sum + JSON.stringify(message).length, 0) / CHARACTERS_PER_TOKEN;
}

/** Providers share no code for it, and each has its own words. */
const TOO_LONG = [
  /HTTP 413|context[ _](length|window|size|limit)|too many (input )?tokens|token limit/i,
  /(prompt|input) (is )?too long|reduce the length|max(imum)?[ _](allowed )?(prompt|input|model)[ _]len/i,
  /\b(prompt|inputs?|request)\b.{0,60}(exceeds the (maximum|limit)|more than max tokens|less than [\d,]+ tokens)/i,
];

export function soundsTooLong(complaint: string): boolean {
  return TOO_LONG.some((words) => words.test(complaint));
}

/**
 * Brings the conversation down to the target, in place: first the results of old calls, then old steps whole, then the
 * latest results. What the user said stays, and no call is parted from its result. False if nothing could go.
 */
export function shortenConversation(messages: ModelMessage[], targetTokens: number): boolean {
  const before = tokensIn(messages);
  let excess = before - targetTokens;
  const cutResults = (message: ModelMessage, keep: number): ModelMessage => {
    if (message.role !== "tool" || excess <= 0) return message;
    const content = message.content.map((part) => {
      if (part.type !== "tool-result" || part.output.type !== "text") return part;
      if (part.output.value.length <= keep + CUT.length) return part;
      return { ...part, output: { ...part.output, value: part.output.value.slice(0, keep).toWellFormed() + CUT } };
    });
    excess -= tokensIn([message]) - tokensIn([{ ...message, content }]);
    return { ...message, content };
  };
  const latestStep = Math.max(0, messages.findLastIndex(({ role }) => role === "assistant"));
  const kept: ModelMessage[] = [];
  let isNoted = messages.some(({ content }) => content === DROPPED);
  let isDropping = false;
  for (const message of messages.slice(0, latestStep).map((old) => cutResults(old, KEPT_START))) {
    if (message.role !== "tool") isDropping = message.role === "assistant" && excess > 0;
    if (!isDropping) kept.push(message);
    else excess -= tokensIn([message]);
    if (isDropping && !isNoted) kept.push({ role: "user", content: DROPPED });
    isNoted ||= isDropping;
  }
  for (const message of messages.slice(latestStep)) {
    const room = (tokensIn([message]) - excess) * CHARACTERS_PER_TOKEN / message.content.length;
    kept.push(cutResults(message, Math.max(KEPT_START, Math.floor(room))));
  }
  if (tokensIn(kept) >= before) return false;
  messages.splice(0, messages.length, ...kept);
  return true;
}
