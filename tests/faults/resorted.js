// JSON.stringify over a re-sorted object. Each line in is a text in hex; so is each line out.
function resorted(value) {
  if (Array.isArray(value)) return value.map(resorted);
  if (value === null || typeof value !== "object") return value;
  const copy = {};
  for (const name of Object.keys(value).sort()) copy[name] = resorted(value[name]);
  return copy;
}

for (const line of require("fs").readFileSync(0, "utf8").split(/\r?\n/).slice(0, -1)) {
  try {
    const value = JSON.parse(Buffer.from(line, "hex").toString());
    console.log(Buffer.from(JSON.stringify(resorted(value))).toString("hex"));
  } catch {
    console.log("refused");
  }
}
