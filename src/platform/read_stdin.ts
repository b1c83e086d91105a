/** All of standard input. Read without web streams, whose loading would add a tenth to each of the guard's verdicts. */
export async function readStdin(): Promise<string> {
  const decoder = new TextDecoder();
  const buffer = new Uint8Array(64 * 1024);
  let text = "";
  for (let length; (length = await Deno.stdin.read(buffer)) !== null;) {
    text += decoder.decode(buffer.subarray(0, length), { stream: true });
  }
  return text + decoder.decode();
}
