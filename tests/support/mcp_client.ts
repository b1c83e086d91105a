import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { PABLO } from "./sandbox.ts";

const PATIENCE = { timeout: 240_000 };

/** The SDK's own client, on a server that ends with the sandbox. Anything but protocol on stdout fails the test. */
export async function openMcp(box, { command = PABLO, args = ["mcp", "serve"], env = box.env, cwd = box.root } = {}) {
  const client = new Client({ name: "test", version: "1" });
  const errors = [];
  const notifications = [];
  const called = new Set();
  client.onerror = (error) => errors.push(error.message);
  client.fallbackNotificationHandler = (notification) => Promise.resolve(void notifications.push(notification));
  // Through `env -i`, since the transport adds variables of the caller's.
  const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  const server = { command: "/usr/bin/env", args: ["-i", ...variables, command, ...args], cwd, stderr: "ignore" };
  await client.connect(new StdioClientTransport(server), PATIENCE);
  box.defer(async () => {
    await client.close();
    assert.deepEqual(errors, []);
  });

  const call = async (name, input, isError) => {
    const result = await client.callTool({ name: `pablo_${name}`, arguments: input }, undefined, PATIENCE);
    const texts = result.content.map(({ text }) => text);
    assert.equal(result.isError, isError, `${name}: ${texts.join("\n")}`);
    if (!isError) called.add(`pablo_${name}`);
    return texts;
  };
  return {
    client,
    notifications,
    /** The tools that have succeeded so far. */
    called,
    toolNames: async () => (await client.listTools()).tools.map(({ name }) => name),
    text: async (name, input) => (await call(name, input, false)).join("\n"),
    json: async (name, input) => JSON.parse((await call(name, input, false))[0]),
    failure: async (name, input) => (await call(name, input, true)).join("\n"),
  };
}
