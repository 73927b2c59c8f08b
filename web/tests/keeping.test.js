// Nothing that a visitor has made is lost: to another tab, to Restore, or to a reload.

import assert from "node:assert/strict";
import test from "node:test";
import { command, convert, pageOfListing, write } from "./browser.js";
import { button, downloaded, go, message, shows, visit } from "./visit.js";

const printing = (word) => `10 PRINT "${word}"\n`;

async function secondTab(page) {
  const tab = await page.context().newPage();
  await go(tab, await page.evaluate(() => location.href));
  return tab;
}

test("two tabs keep both their edits, and each comes back to its own", async (t) => {
  const first = await visit(t, pageOfListing(printing("original")));
  const second = await secondTab(first);
  await first.fill("#listing", printing("first"));
  await second.waitForFunction(() => JSON.stringify(localStorage).includes("first"));
  await second.fill("#listing", printing("second"));
  await message(second, "another tab");
  await first.fill("#listing", printing("first again"));
  await go(second);
  await shows(second, "second");
  await second.selectOption("#programs", { label: "a (edited)" });
  await shows(second, "first again");
  await first.bringToFront();
  await go(first);
  assert.equal(await first.inputValue("#listing"), printing("first again"));
});

test("restoring the original in one tab leaves the other's edits", async (t) => {
  const first = await visit(t, pageOfListing(printing("original")));
  await first.fill("#listing", printing("early"));
  const second = await secondTab(first);
  await first.fill("#listing", printing("later"));
  await second.waitForFunction(() => JSON.stringify(localStorage).includes("later"));
  await button(second, "Restore the original").click();
  await shows(second, "original");
  await second.selectOption("#programs", { label: "a (edited)" });
  await shows(second, "later");
});

test("what Restore replaced is kept, in every file, after more typing and a reload", async (t) => {
  write("lib.bas", '20 PRINT "library"\n');
  const page = await visit(t, convert(write("main.bas", `${printing("main")}# include: lib.bas\n`)));
  await page.fill("#listing", `${printing("my main")}# include: lib.bas\n`);
  await page.selectOption("#file", "lib.bas");
  await page.fill("#listing", '20 PRINT "my library"\n');
  await button(page, "Restore the original").click();
  await page.locator("#listing").press("#");
  await go(page);
  await page.selectOption("#programs", { label: "main (copy 1)" });
  await shows(page, "my main\nmy library");
});

test("a SAVEd tape survives a reload, and later saves are added to it", async (t) => {
  const page = await visit(t, pageOfListing('10 SAVE "x" CODE 40000,1: PRINT "saved"'));
  const save = async () => {
    await shows(page, "Start tape");
    await page.keyboard.press("a");
    await shows(page, "saved");
  };
  await save();
  await go(page);
  await button(page, "Download what you saved").waitFor();
  await save();
  const { bytes } = await downloaded(page, button(page, "Download what you saved"));
  // Each save is a header of 21 bytes, and a byte with 4 round it.
  assert.equal(bytes.length, 2 * (21 + 5));
  assert.equal(command("info", write("kept.tap", bytes)).match(/CODE 40000/g).length, 2);
  await button(page, "Erase it from this browser").click();
  await go(page);
  assert.ok(await page.locator("#saved-tape").isHidden());
});

test("the page asks for lasting storage, and says so when it is refused", async (t) => {
  const answers = {
    granted: () => Object.defineProperty(navigator, "storage", { value: { persist: async () => (window.asked = true) } }),
    refused: () => Object.defineProperty(navigator, "storage", { value: { persist: async () => !(window.asked = true) } }),
  };
  for (const [answer, prepare] of Object.entries(answers)) {
    const page = await visit(t, pageOfListing(printing("original")), { prepare });
    assert.equal(await page.evaluate(() => window.asked), undefined);
    await page.fill("#listing", printing("edited"));
    await page.waitForFunction(() => window.asked);
    assert.equal(await page.getByText("may discard your edits").isVisible(), answer === "refused");
  }
});
