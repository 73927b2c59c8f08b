// The editor, downloads, links, and text that looks like markup.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { pathToFileURL } from "node:url";
import { GAME_3D, command, convert, inFolder, pageOfListing, write } from "./browser.js";
import { button, downloaded, go, message, shows, visit } from "./visit.js";

const ORIGINAL = '10 PRINT "original"\n';
const EDITED = '10 PRINT "edited £"\n';

async function linkOf(page) {
  await button(page, "Share").click();
  const link = await page.inputValue("#link");
  await button(page, "Close").click();
  return link;
}

async function download(page, kind) {
  await button(page, "Download").click();
  return downloaded(page, page.getByRole("button", { name: kind }));
}

test("keywords are coloured, and an error appears at its line with a hint and a repair", async (t) => {
  const page = await visit(t, pageOfListing(ORIGINAL));
  await page.click("#listing");
  await page.keyboard.type('20 let total=2: PRNT "to";total');
  await page.locator("#findings .current").filter({ hasText: "Row 2: " }).getByText("did you mean PRINT?").waitFor();
  assert.deepEqual(await page.locator("#rows .keyword").allTextContents(), ["PRINT", "let"]);
  assert.match(await page.textContent("#rows > .error"), /^20 let/);
  await button(page, "Fix").click();
  await page.getByText("The ROM accepts every line").waitFor();
  await page.keyboard.press("Control+Enter");
  await shows(page, "original\nto2");

  await page.fill("#listing", "10 GO TO 500");
  await page.locator("#rows > .warning").waitFor();
});

test("the coloured rows lie exactly under the text of a long listing", async (t) => {
  const page = await visit(t, convert(GAME_3D));
  await page.locator("#rows .keyword").first().waitFor();
  for (const width of [360, 1100, 1600]) {
    await page.setViewportSize({ width, height: 800 });
    const [text, rows] = await page.locator("#listing").evaluate((field) => {
      field.style.height = "0";
      const heights = [field.scrollHeight - 16, document.getElementById("rows").offsetHeight - 128];
      field.style.height = "";
      return heights;
    });
    assert.ok(Math.abs(text - rows) < 10, `${text} and ${rows}`);
  }
});

test("an error in a run marks its statement, until the text changes", async (t) => {
  const page = await visit(t, pageOfListing('# 😀\n10 LET a=0: PRINT 1/a: PRINT "never"'));
  await page.locator("#findings").getByText("6 Number too big").waitFor();
  assert.equal((await page.locator("#rows span.error").allTextContents()).join(""), "PRINT 1/a");
  await page.fill("#listing", ORIGINAL);
  await page.locator("#rows .error").first().waitFor({ state: "detached" });
});

test("a bad answer to INPUT is blamed, and not the variable", async (t) => {
  const page = await visit(t, pageOfListing("@ask: INPUT n"));
  await page.keyboard.type("zz\n");
  await page.locator("#findings").getByText("the answer “zz”").waitFor();
  assert.match(await page.textContent("#findings"), /^Row 1: 2 Variable not found/);
});

test("edits survive a reload, even with errors, and restoring the original can be undone", async (t) => {
  const page = await visit(t, pageOfListing(ORIGINAL));
  await page.fill("#listing", "10 PRNT");
  await go(page);
  await shows(page, "original");
  assert.equal(await page.inputValue("#listing"), "10 PRNT");
  await page.fill("#listing", EDITED);
  await go(page);
  await shows(page, "edited £");
  await button(page, "Restore the original").click();
  await shows(page, "original");
  await page.locator("#messages").getByRole("button", { name: "Undo" }).click();
  await shows(page, "edited");
  await button(page, "Restore the original").click();
  await go(page);
  assert.equal(await page.inputValue("#listing"), ORIGINAL);
});

test("a page that is made again runs its new program, and still offers the edits to the old", async (t) => {
  const address = pageOfListing(ORIGINAL);
  const page = await visit(t, address);
  await page.fill("#listing", EDITED);
  write("again.html", readFileSync(new URL(pageOfListing('10 PRINT "newer"'))));
  write(new URL(address).pathname, readFileSync(inFolder("again.html")));
  await go(page);
  await shows(page, "newer");
  await page.selectOption("#programs", { index: 1 });
  await shows(page, "edited");
});

test("the downloads are the edited listing, its tape, and a page that plays it", async (t) => {
  const page = await visit(t, pageOfListing(ORIGINAL));
  await page.fill("#listing", EDITED);
  assert.deepEqual(await download(page, ".bas"), { name: "a.bas", bytes: Buffer.from(EDITED) });
  command("convert", write("a.bas", EDITED), "a.tap");
  assert.deepEqual(await download(page, ".tap"), { name: "a.tap", bytes: readFileSync(inFolder("a.tap")) });
  const { name, bytes } = await download(page, ".html");
  await shows(await visit(t, pathToFileURL(write(name, bytes)).href), "edited £");
});

test("a link holds the listing, and no link replaces saved edits", async (t) => {
  const address = pageOfListing(ORIGINAL);
  const author = await visit(t, address);
  await author.fill("#listing", '10 PRINT "linked"');
  const link = await linkOf(author);
  assert.match(link, /#v1\.[\w-]+$/);

  const page = await visit(t, address);
  await page.fill("#listing", EDITED);
  const bad = [
    [link.slice(0, -9), "damaged"],
    [`${address}#v1.${"A".repeat(100_000)}`, "more than a page will take"],
    [`${address}#v2.AAAA`, "later typein"],
  ];
  for (const [badLink, complaint] of bad) {
    await go(page, "about:blank");
    await go(page, badLink);
    await message(page, complaint);
    assert.equal(await page.inputValue("#listing"), EDITED);
  }
  await go(page, link);
  await shows(page, "linked");
  await page.fill("#listing", '10 PRINT "linked, and changed"');
  await go(page);
  await shows(page, "and changed");
  await page.selectOption("#programs", { index: 0 });
  await go(page);
  await shows(page, "edited £");
});

test("markup in a listing, a hint, a title or a name stays text, in the page and in all that comes of it", async (t) => {
  const markup = "<img src=x onerror=ran=1>";
  const text = `# hint: </script>${markup}\n10 PRINT "</script><!--<script>ran=1</script>"\n`;
  const title = `</title>${markup}{{module}}`;
  const check = async (page) => {
    await shows(page, "</script><!--");
    assert.equal(await page.textContent("#hints"), `</script>${markup}`);
    assert.deepEqual([await page.title(), await page.inputValue("#listing")], [title, text]);
    assert.equal(await page.textContent("#file-name"), `${markup}.bas`);
    assert.deepEqual(await page.evaluate(() => ["ran" in window, document.images.length]), [false, 0]);
  };
  const page = await visit(t, convert(write(`${markup}.bas`, text), "--name", title));
  await check(page);
  await check(await visit(t, await linkOf(page)));
  await check(await visit(t, pathToFileURL(write("copy.html", (await download(page, ".html")).bytes)).href));

  await page.getByText("Amstrad have kindly given their permission").waitFor();
  await button(page, "About typein").click();
  await page.getByText("Permission is hereby granted").waitFor();
});
