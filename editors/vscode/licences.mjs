// Writes our licence, and that of each package that is bundled into the extension, into one file.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";

/** @type {{ packages: Record<string, { dev?: boolean }> }} */
const { packages } = JSON.parse(readFileSync("package-lock.json", "utf8"));
const bundled = Object.keys(packages).filter((folder) => folder !== "" && !packages[folder]?.dev);
const texts = ["../..", ...bundled].map((folder) => {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  const name = bundled.includes(folder) ? folder.split("node_modules/").at(-1) : "typein";
  return `${name}\n\n${readFileSync(`${folder}/${file}`, "utf8")}`;
});
writeFileSync("dist/LICENCES.txt", texts.join("\n\n"));
