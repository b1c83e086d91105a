import { html } from "hono/html";
import type { ConsentRequest } from "./access_file.ts";

type Markup = ReturnType<typeof html>;

/** It asks in the background, because a page that reloads itself would drop the command that the user is selecting. */
export function consentPage({ client_name, redirect_uri, toolset, user_code }: ConsentRequest, nonce: string): Markup {
  return page(
    "Connect to PABLO",
    nonce,
    html`
      <p>A client that calls itself <strong><bdi>${client_name}</bdi></strong> asks to use your PABLO.</p>
      <p>Access to the ${toolset} toolset would go to <code>${redirect_uri}</code>.</p>
      <p>To allow it, run this on the machine where PABLO runs:</p>
      <pre>pablo connect --approve ${user_code}</pre>
      <p>This page then goes on by itself, or when you reload it. To refuse, close it.</p>
      <script nonce="${nonce}">
      (async function wait() {
        const answer = await fetch(location.href, { redirect: "manual" }).catch(() => null);
        if (answer && answer.status !== 200 && answer.status < 500) location.reload();
        else setTimeout(wait, 1000);
      })();
      </script>
    `,
  );
}

export function refusalPage(reason: string, nonce: string): Markup {
  return page("Cannot connect to PABLO", nonce, html`<p>${reason}</p>`);
}

function page(title: string, nonce: string, body: Markup): Markup {
  return html`
    <!DOCTYPE html>
    <html lang="en">
      <meta name="viewport" content="width=device-width">
      <meta name="color-scheme" content="light dark">
      <title>${title}</title>
      <style nonce="${nonce}">
      body { font: 1rem/1.5 system-ui; max-width: 36rem; margin: 4rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
      pre { padding: 1rem; border: 1px solid; white-space: pre-wrap; user-select: all; }
      </style>
      <main><h1>${title}</h1>${body}</main>
    </html>
  `;
}
