// `typein dap`, as Microsoft's test client sees it. TYPEIN names the command.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { DebugClient } from "@vscode/debugadapter-testsupport";

const folder = mkdtempSync(join(tmpdir(), "typein-"));
const program = join(folder, "dice £.bas");
const threadId = 1;
writeFileSync(
  program,
  `10 INPUT "Name? ";n$: LET total=0
20 FOR i=1 TO 3: GO SUB 100: NEXT i
30 POKE 32000,3: POKE 32001,201: PRINT n$;" ";USR 32000
40 PRINT 1/(i-4)
100 LET die=INT (RND*6)+1
110 LET total=total+die: RETURN
`.replaceAll("\n", "\r\n"),
);
after(() => rmSync(folder, { recursive: true }));

/** It runs on the 48K and on the 128K, each with an adapter of its own. */
function debugging(name, body) {
  for (const machine of ["48", "128"]) {
    test(`${name}, on the ${machine}K`, async (context) => {
      const client = new DebugClient(process.env.TYPEIN ?? "typein", "dap", "typein");
      client.defaultTimeout = 60_000;
      await client.start();
      context.after(() => client.stop());
      await body(client, { program, machine, headless: true, keys: "Ada{ENTER}" });
    });
  }
}

/** Makes a request, and gives the frames at the stop that it leads to. */
async function stopAfter(client, request, reason, line) {
  const [, trace] = await Promise.all([
    client.send(request, { threadId }),
    client.assertStoppedLocation(reason, { path: program, line }),
  ]);
  return trace.body.stackFrames;
}

async function variables(client, name = "Variables") {
  const [frame] = (await client.stackTraceRequest({ threadId })).body.stackFrames;
  const { scopes } = (await client.scopesRequest({ frameId: frame.id })).body;
  const { body } = await client.variablesRequest(scopes.find((scope) => scope.name === name));
  return Object.fromEntries(body.variables.map((it) => [it.name, it.value]));
}

async function evaluate(client, expression) {
  return (await client.evaluateRequest({ expression, context: "watch" })).body.result;
}

debugging("it stops on entry", (client, launch) =>
  Promise.all([
    client.configurationSequence(),
    client.launch({ ...launch, stopOnEntry: true }),
    client.assertStoppedLocation("entry", { path: program, line: 1 }),
  ]),
);

debugging("it prints to the console, and ends", (client, launch) =>
  Promise.all([
    client.configurationSequence(),
    client.launch({ ...launch, noDebug: true }),
    client.assertOutput("stdout", "Name?\nAda 32001\n"),
    client.assertOutput("stderr", "error: 6 Number too big, 40:1"),
    client.waitForEvent("terminated"),
  ]),
);

debugging("it steps back to the same random number", async (client, launch) => {
  await client.hitBreakpoint(launch, { path: program, line: 6 });
  const first = await variables(client);
  assert.equal(first.n$, '"Ada"');
  const frames = await stopAfter(client, "stepBack", "step", 5);
  assert.deepEqual(frames.map((frame) => frame.line), [5, 2]);
  assert.equal((await variables(client)).die, undefined);
  assert.equal(await evaluate(client, "INT (RND*6)+1"), first.die);
  await assert.rejects(evaluate(client, "1/0"), /6 Number too big/);
  await stopAfter(client, "next", "breakpoint", 6);
  assert.deepEqual(await variables(client), first);
  await stopAfter(client, "stepOut", "step", 2);
});

debugging("it goes back from an error to the last change of a variable", async (client, launch) => {
  await Promise.all([
    client.configurationSequence(),
    client.launch(launch),
    client.assertStoppedLocation("exception", { path: program, line: 4 }),
  ]);
  const { body } = await client.dataBreakpointInfoRequest({ name: "total" });
  await client.setDataBreakpointsRequest({ breakpoints: [{ dataId: body.dataId }] });
  await stopAfter(client, "reverseContinue", "data breakpoint", 6);
  assert.equal((await variables(client)).i, "3");
});

debugging("it steps into USR", async (client, launch) => {
  await client.hitBreakpoint(launch, { path: program, line: 3 });
  await stopAfter(client, "next", "step", 3);
  await stopAfter(client, "next", "step", 3);
  await Promise.all([client.stepInRequest({ threadId }), client.waitForEvent("stopped")]);
  assert.equal((await variables(client, "Registers")).PC, "32000 ($7D00)");
  const { body } = await client.disassembleRequest({ memoryReference: "0x7D00", instructionCount: 2 });
  assert.deepEqual(body.instructions.map((it) => it.instruction), ["INC BC", "RET"]);
  await Promise.all([client.continueRequest({ threadId }), client.assertOutput("stdout", " 32001\n")]);
});
