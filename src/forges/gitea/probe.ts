import { hintOf, messageOf } from "../../platform/errors.ts";
import { parseJson } from "../../platform/files.ts";
import type { Environment } from "../../platform/paths.ts";
import { complaintOf, type ProgramResult } from "../../platform/program.ts";
import { LOGGED_IN, type ProbeVerdict, type ToolProbe } from "../../platform/tool_probe.ts";
import { chooseLogin, LIST_LOGINS, listedLogin, loginHint, parseLogins, type TeaLogin } from "./logins.ts";
import { apiCommand, describeRefusal, replyIn } from "./tea.ts";

const INSTALL_HINT = "Install tea 0.12 or newer: https://gitea.com/gitea/tea";
/** Tries the login that was found when the repository was resolved. Without one, tea's list of logins tells why. */
export function giteaProbe(env: Environment, server: string | null): ToolProbe {
  const login = server === null ? null : listedLogin(env, server);
  return {
    name: server === null ? "tea" : `tea ${server}`,
    argv: login ? apiCommand(login.name, "user") : LIST_LOGINS,
    installHint: INSTALL_HINT,
    judge: (result) => login ? judgeAnswer(login, result) : judgeLogins(server, result),
  };
}

function judgeAnswer({ url }: TeaLogin, result: ProgramResult): ProbeVerdict {
  const reply = replyIn(result);
  if (!reply && /No help topic|not defined/.test(complaintOf(result))) {
    return { ok: false, message: "this tea has no api command", hint: INSTALL_HINT };
  }
  if (reply?.status === 200 && parseJson(reply.body)) return LOGGED_IN;
  const complaint = reply ? describeRefusal(reply) : complaintOf(result);
  if (reply?.status === 401) return { ok: false, message: `the login was refused: ${complaint}`, hint: loginHint(url) };
  // A token needs no right to read its own user.
  if (reply?.status === 403 && complaint.includes("scope")) return LOGGED_IN;
  if (reply?.status === 429) return { ...LOGGED_IN, message: `logged in, but: ${complaint}` };
  return {
    ok: false,
    message: `no usable answer from ${url}: ${complaint}`,
    hint: `Check the network, and that ${url} is up.`,
  };
}

function judgeLogins(server: string | null, result: ProgramResult): ProbeVerdict {
  try {
    const logins = parseLogins(result);
    if (server !== null) chooseLogin(logins, server);
    return logins.length > 0 ? LOGGED_IN : { ok: false, message: "tea has no login", hint: "Run: tea login add" };
  } catch (error) {
    return { ok: false, message: messageOf(error), hint: hintOf(error) ?? INSTALL_HINT };
  }
}
