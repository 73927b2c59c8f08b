// The page as a place to keep programs.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync } from "node:fs";
import test from "node:test";
import { IS_CHROMIUM, command, inFolder, pageOfListing, write } from "./browser.js";
import { button, downloaded, go, message, serve, shows, visit, wait } from "./visit.js";

const printing = (word) => `10 PRINT "${word}"\n`;
const labels = (page) => page.locator("#programs option").allTextContents();

async function manage(page, name) {
  await button(page, "Programs…").click();
  await page.locator("#manage").getByRole("button", { name }).click();
}

async function download(page, name) {
  await button(page, "Download").click();
  return downloaded(page, page.getByRole("button", { name }));
}

test("a program is made, renamed and removed, and each lasts through a reload", async (t) => {
  const page = await visit(t, pageOfListing(printing("own")));
  await manage(page, "New");
  await page.fill("#listing", printing("mine"));
  await button(page, "Programs…").click();
  await page.fill("#new-title", "Lander");
  await page.keyboard.press("Enter");
  await go(page);
  await shows(page, "mine");
  assert.deepEqual(await labels(page), ["a", "Lander"]);
  await manage(page, "Remove");
  await page.locator("#messages").getByRole("button", { name: "Undo" }).click();
  await shows(page, "mine");
  await manage(page, "Remove");
  await go(page);
  assert.deepEqual(await labels(page), ["a"]);
});

test("an opened file outlasts a reload, is told apart, and says when it shows edits", async (t) => {
  const page = await visit(t, pageOfListing(printing("own")));
  command("convert", write("b.bas", printing("file")), "b.tap");
  for (const name of ["b.tap", "b.bas"]) {
    await page.setInputFiles("#files", inFolder(name));
    await page.locator("#programs option", { hasText: name === "b.tap" ? "tape" : /^b$/ }).waitFor({ state: "attached" });
  }
  await page.fill("#listing", printing("changed"));
  await go(page);
  assert.deepEqual((await labels(page)).sort(), ["a", "b (edited)", "b (tape)"]);
  await page.setInputFiles("#files", inFolder("b.bas"));
  await message(page, "these are your edits");
  await button(page, "Show the original").click();
  await shows(page, "file");
  await page.selectOption("#programs", { label: "b (copy 1)" });
  await shows(page, "changed");
  assert.equal(await page.evaluate(() => document.activeElement.id), "typing");
});

const FOLDER = {
  "main.bas": `${printing("main")}# include: lib/more.bas\n`,
  "lib/more.bas": '20 PRINT "more"\n',
  "notes.txt": "Some notes.\n",
};
mkdirSync(inFolder("game/lib"), { recursive: true });
for (const [path, text] of Object.entries(FOLDER)) write(`game/${path}`, text);

/** Only Chromium's driver can drag a real folder. The others get its entries as they would give them. */
async function dropFolder(page) {
  if (IS_CHROMIUM) {
    const devtools = await page.context().newCDPSession(page);
    const data = { items: [], files: [inFolder("game")], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"]) await devtools.send("Input.dispatchDragEvent", { type, x: 200, y: 200, data });
    return;
  }
  await page.evaluate((texts) => {
    const file = (name) => ({ isFile: true, name, fullPath: `/game/${name}`, file: (take) => take(new File([texts[name]], name)) });
    const folder = (name, entries) => ({ isDirectory: true, name, fullPath: `/${name}`, createReader: () => ({ readEntries: (take) => take(entries.splice(0, 2)) }) });
    const game = folder("game", [file("main.bas"), file("notes.txt"), folder("game/lib", [file("lib/more.bas")])]);
    dispatchEvent(Object.assign(new Event("drop"), { dataTransfer: { types: ["Files"], items: [{ webkitGetAsEntry: () => game }] } }));
  }, FOLDER);
}

test("a page that cannot read a dropped folder offers to choose it", { skip: !IS_CHROMIUM && "it needs a real folder" }, async (t) => {
  const page = await visit(t, pageOfListing(printing("own")));
  await dropFolder(page);
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Choose it").click()]);
  await chooser.setFiles(inFolder("game"));
  await shows(page, "main\nmore");
});

test("a dropped folder opens with its subfolders and names what it leaves, and its zip opens again", async (t) => {
  const page = await visit(t, await serve(t, { "/": readFileSync(new URL(pageOfListing(printing("own")))) }));
  await dropFolder(page);
  await message(page, "passed over notes.txt");
  await shows(page, "main\nmore");
  await page.selectOption("#file", "lib/more.bas");
  await page.fill("#listing", '20 PRINT "edited"\n');
  const { name, bytes } = await download(page, ".zip");
  assert.match(command(write(name, bytes), "--headless"), /main\nedited/);
  await page.setInputFiles("#files", inFolder(name));
  await shows(page, "main\nedited");
});

test("lines typed at the prompt can be downloaded, and Share warns of errors", async (t) => {
  const page = await visit(t, pageOfListing(printing("own")));
  await shows(page, "0 OK");
  await page.keyboard.type("20 print 42\n");
  await shows(page, "20>PRINT 42");
  await wait(page, 10);
  assert.match(String((await download(page, "in memory")).bytes), /10 PRINT "own"\n *20 PRINT 42/);
  for (const [text, isWarned] of [["10 PRNT", true], ["10 PRINT", false]]) {
    await page.fill("#listing", text);
    await button(page, "Share").click();
    assert.equal(await page.locator("#link-errors").isVisible(), isWarned);
    await page.locator("#sharing").getByRole("button", { name: "Close" }).click();
  }
});

test("a message keeps a file's name as it is, and hides no button", async (t) => {
  const page = await visit(t, pageOfListing(printing("own")));
  await page.setInputFiles("#files", write("c.bas", "10 REM\n# include: lost.bas\n"));
  await message(page, /: lost\.bas is missing/);
  const [card, screen] = await Promise.all([".message", "#screen"].map((it) => page.locator(it).first().boundingBox()));
  assert.ok(card.y >= screen.y && card.x >= screen.x && card.x + card.width <= screen.x + screen.width);
});

test("a quick save that the browser cannot keep does not say that it is saved", async (t) => {
  const page = await visit(t, pageOfListing(printing("own")));
  await button(page, "Quick save").click();
  await message(page, "Saved.");
  await page.locator(".message").waitFor({ state: "detached" });
  await page.evaluate(() => void (Storage.prototype.setItem = () => window.thereIsNoRoom()));
  await button(page, "Quick save").click();
  await message(page, "storage is full");
  assert.equal(await page.locator(".message").count(), 1);
});
