import { TurnFailure } from "../turn.ts";

/** Each token comes wrapped in a few hundred bytes, so the longest real reply is some tens of megabytes. */
const LARGEST_BODY_MB = 64;
/** The library holds a line until it ends. */
const LONGEST_LINE_MB = 8;

/** A `fetch` that aborts `hangUp` when a response is too large, whatever it holds and whatever its status. */
export function boundedFetch(hangUp: AbortController): typeof fetch {
  return async (input, init) => {
    const response = await fetch(input, init);
    let [body, line] = [0, 0];
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform(piece, output): void {
        const newline = piece.lastIndexOf(10);
        body += piece.length;
        line = newline < 0 ? line + piece.length : piece.length - newline;
        if (body <= LARGEST_BODY_MB * 1e6 && line <= LONGEST_LINE_MB * 1e6) return output.enqueue(piece);
        const limit = line > LONGEST_LINE_MB * 1e6 ? `${LONGEST_LINE_MB} MB in one line` : `${LARGEST_BODY_MB} MB`;
        hangUp.abort(new TurnFailure("output_truncated", `The model's reply passed ${limit}`));
        output.error(hangUp.signal.reason);
      },
    });
    return response.body ? new Response(response.body.pipeThrough(counter), response) : response;
  };
}
