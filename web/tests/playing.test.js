// Pace, sound, keys, the mouse, gamepads, files and the controls.

import assert from "node:assert/strict";
import { join } from "node:path";
import test from "node:test";
import { IS_CHROMIUM, REPOSITORY, command, convert, inFolder, pageOfListing, write } from "./browser.js";
import { button, cell, downloaded, fakeDisplay, frames, go, message, screenText, shows, visit, wait } from "./visit.js";

const ECHO = '10 INPUT LINE a$: PRINT "<";a$;">": GO TO 10';

test("the pace is the machine's on any display, and a hidden tab stands still", async (t) => {
  const page = await visit(t, pageOfListing("10 GO TO 10"), { prepare: fakeDisplay });
  const count = (hertz) => page.evaluate((hertz) => window.framesInTenSeconds(hertz), hertz);
  await count(60);
  for (const hertz of [60, 120, 144]) assert.ok([500, 501].includes(await count(hertz)), `${hertz} Hz`);
  await page.evaluate(() => Object.defineProperty(document, "hidden", { value: true }));
  assert.equal(await count(60), 0);
});

test("the beeper and the AY sound in tune from the first gesture, until they are muted", async (t) => {
  const prepare = () => {
    const { start } = AudioBufferSourceNode.prototype;
    window.heard = [];
    // With no sound card, only Chromium's clock runs.
    if (!window.chrome) {
      const clock = { state: { value: "running" }, currentTime: { get: () => performance.now() / 1000 }, resume: { value: () => {} } };
      Object.defineProperties(AudioContext.prototype, clock);
    }
    AudioBufferSourceNode.prototype.start = function (when) {
      window.heard.push(this.buffer);
      start.call(this, when);
    };
    // By the commonest time between rising edges.
    window.pitch = () => {
      const samples = window.heard.flatMap((buffer) => [...buffer.getChannelData(0)]);
      const edges = [...samples.keys()].filter((at) => samples[at - 1] < 0.01 && samples[at] >= 0.01);
      const periods = edges.slice(1).map((edge, index) => edge - edges[index]);
      return window.heard[0].sampleRate / periods.sort((a, b) => a - b)[periods.length >> 1];
    };
  };
  // The AY's clock is 1,773,450 Hz, and it divides that by 16 times the period. The writes are repeated,
  // because the ROM's keypad scan may select another register between two of them.
  const ay = "# machine: 128\n10 OUT 65533,0: OUT 49149,252: OUT 65533,7: OUT 49149,62: OUT 65533,8: OUT 49149,15\n20 GO TO 10";
  for (const [program, hertz] of [["10 BEEP 10,0: GO TO 10", 261.6], [ay, 1773450 / 16 / 252]]) {
    const page = await visit(t, pageOfListing(program), { prepare });
    const pieces = () => page.evaluate(() => window.heard.length);
    await wait(page, 20);
    assert.equal(await pieces(), 0);
    await page.click("#picture");
    await page.waitForFunction(() => window.heard.length > 30);
    const pitch = await page.evaluate(() => window.pitch());
    assert.ok(Math.abs(pitch / hertz - 1) < 0.015, `${pitch} Hz`);
    await button(page, "Mute").click();
    const before = await pieces();
    await wait(page, 20);
    assert.equal(await pieces(), before);
  }
});

test("typing loses no key, and takes symbols, dead keys and the clipboard as a PC gives them", async (t) => {
  const page = await visit(t, pageOfListing(ECHO));
  await page.keyboard.type('Aaa "#@[2]: £{x}!');
  await page.keyboard.press("Backspace");
  if (IS_CHROMIUM) {
    const devtools = await page.context().newCDPSession(page);
    await devtools.send("Input.imeSetComposition", { text: "^", selectionStart: 1, selectionEnd: 1 });
    await devtools.send("Input.insertText", { text: "ê" });
  } else {
    await page.evaluate(() => document.execCommand("insertText", false, "ê"));
  }
  await page.keyboard.press("Enter");
  await shows(page, '<Aaa "#@[2]: £{x}↑e>');

  await page.locator("#typing").evaluate((field) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text", "pasted\n");
    field.dispatchEvent(Object.assign(new Event("paste"), { clipboardData }));
  });
  await shows(page, "<pasted>");
});

test("a held key stays down, and comes up when the focus goes", async (t) => {
  const page = await visit(t, pageOfListing('10 PRINT AT 0,0;"<";INKEY$;"> ": GO TO 10'));
  await page.keyboard.down("q");
  await shows(page, "<q>");
  await wait(page, 30);
  assert.match(await screenText(page), /<q>/);
  await page.focus("#listing");
  await shows(page, "<>");
});

test("Esc breaks in, the hint says how to go on, and a line typed there is offered after a reload", async (t) => {
  const page = await visit(t, pageOfListing("# hint: Mind the gap\n10 GO TO 10"));
  await page.locator("#hints").getByText("Mind the gap").waitFor();
  await page.keyboard.press("Escape");
  await page.locator("#hints").getByText("Type CONTINUE").waitFor();
  await page.keyboard.type("5 print 6*7\n");
  await shows(page, "5>PRINT 6*7");
  await wait(page, 20);
  await go(page);
  await button(page, "Bring it back").click();
  await page.keyboard.type("run\n");
  await shows(page, "42");
});

test("the mouse presses a listing's buttons, and drives the Kempston mouse", async (t) => {
  const page = await visit(t, pageOfListing(`# button: 5,6 hi{ENTER}\n${ECHO}`));
  await page.hover("#picture", await cell(page, 5, 6));
  await page.getByText("H I ENTER").waitFor();
  await page.click("#picture", await cell(page, 5, 6));
  await shows(page, "<hi>");

  const program = '# mouse: on\n10 LET b=IN 64223: IF b=255 THEN GO TO 10\n20 PRINT INT (IN 64479/8);",";INT (IN 65503/8);",";b';
  await page.evaluate((program) => typein.load(program), program);
  await page.click("#picture", { ...(await cell(page, 3, 20)), button: "right" });
  await shows(page, "20,20,254");
});

test("a gamepad works the joystick", async (t) => {
  const page = await visit(t, pageOfListing('10 PRINT AT 0,0;"<";IN 31;">  ": GO TO 10'));
  const hold = ([axes, pressed]) => {
    const buttons = Array.from({ length: 16 }, (_, index) => ({ pressed: pressed.includes(index) }));
    navigator.getGamepads = () => [null, { axes, buttons }];
    dispatchEvent(new Event("gamepadconnected"));
  };
  for (const [axes, pressed, bits] of [[[1, 0], [0], 17], [[0, 0], [12, 14], 10], [[0.1, 0], [], 0]]) {
    await page.evaluate(hold, [axes, pressed]);
    await shows(page, `<${bits}>`);
  }
});

test("pause, rewind and restart work, and a quick save survives a reload", async (t) => {
  const page = await visit(t, pageOfListing(ECHO));
  await page.evaluate(() => [typein.keys("one{ENTER}"), typein.run(500)]);
  await button(page, "Quick save").click();
  await button(page, "Pause").click();
  await page.evaluate(() => typein.keys("two{ENTER}"));
  const pausedAt = await frames(page);
  await page.waitForTimeout(300);
  assert.equal(await frames(page), pausedAt);
  assert.match(await screenText(page), /<one>\n<two>/);
  // On a busy machine, a click could last long enough to be a hold.
  await button(page, "Rewind").press("Enter");
  assert.match(await screenText(page), /<one>\n\n/);
  await button(page, "Restart").click();
  await wait(page, 5);
  assert.doesNotMatch(await screenText(page), /one/);
  await go(page);
  await button(page, "Quick load").click();
  await shows(page, "<one>");
});

test("SAVE gives a tape, which a program that waits for one can be given", async (t) => {
  const page = await visit(t, pageOfListing('10 POKE 40000,77: SAVE "x" CODE 40000,1: PRINT "saved"'));
  await shows(page, "Start tape");
  await page.keyboard.press("Space");
  await shows(page, "saved");
  const { name, bytes } = await downloaded(page, button(page, "Download what you saved"));
  assert.match(command("info", write(name, bytes)), /2 blocks/);

  await page.setInputFiles("#files", write("b.bas", '10 LOAD "" CODE: PRINT "got ";PEEK 40000'));
  await page.getByText("Waiting for a tape").waitFor();
  await page.setInputFiles("#files", inFolder("a-saved.tap"));
  await shows(page, "got 77");
});

test("files can be dropped or opened together, and a bad one is refused while the program goes on", async (t) => {
  const page = await visit(t, pageOfListing("10 STOP"));
  await page.locator("#picture").evaluate((picture) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(['10 PRINT "dropped"'], "d.bas"));
    picture.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  });
  await shows(page, "dropped");
  await page.setInputFiles("#files", write("bad.z80", Buffer.alloc(50, 1)));
  await message(page, "bad.z80");
  await shows(page, "dropped");
  const files = ["graphics.bas", "meteors.bas", "scroll.bin", "title.png"].map((it) => join(REPOSITORY, "programs/meteors", it));
  await page.setInputFiles("#files", files.slice(0, 2));
  await message(page, "scroll.bin is missing");
  await page.setInputFiles("#files", files);
  await shows(page, "SPACE start");
});

test("every control has a name and is reached by Tab, and the screen is there as text", async (t) => {
  const page = await visit(t, pageOfListing('10 PRINT "for the reader"'));
  await page.getByRole("region", { name: "Text on the screen" }).getByText("for the reader").waitFor();
  await button(page, "Keyboard").click();
  if (IS_CHROMIUM) assert.doesNotMatch(await page.locator("body").ariaSnapshot(), /- (button|textbox|combobox)(?! ")/);
  const controls = await page.locator("button:enabled, select, textarea").evaluateAll((all) => all.filter((it) => it.checkVisibility()).length);
  const reached = new Set();
  await button(page, "Listing").focus();
  for (let count = 0; count < controls; count++) {
    reached.add(await page.evaluate(() => document.activeElement.outerHTML));
    await page.keyboard.press("Tab");
  }
  assert.equal(reached.size, controls);
});

test("the stage can fill the screen", async (t) => {
  const page = await visit(t, pageOfListing("10 STOP"));
  await button(page, "Full screen").press("Enter");
  await page.locator("#stage.filling").waitFor();
  await page.waitForFunction(() => document.fullscreenElement?.id === "stage");
});

test("a recording plays, and can be paused and taken over", async (t) => {
  const listing = write("echo.bas", '10 PAUSE 0: PRINT "got ";INKEY$: GO TO 10');
  command(listing, "--headless", "--keys", "a", "--frames", 3000, "--rzx", "echo.rzx");
  const page = await visit(t, convert("echo.rzx"));
  await shows(page, "got a");
  assert.match(await page.textContent("#playback"), /^0:\d\d of 0:59$/);
  await button(page, "Pause").click();
  await button(page, "Take over").click();
  await page.keyboard.press("b");
  await shows(page, "got b");
  assert.ok(await page.locator("#playback").isHidden());
});
