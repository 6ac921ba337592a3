// Small CPU profiles with known figures, and the module that they are of.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "./harness.js";

/** The sample types of each kind of profile, and their values for a stack's figure. */
const KINDS = {
  cpu: { types: { samples: "count", cpu: "nanoseconds" }, valuesOf: (ms) => [Math.ceil(ms / 10), ms * 1e6] },
  microseconds: { types: { cpu: "microseconds" }, valuesOf: (ms) => [ms * 1e3] },
  heap: {
    types: { alloc_space: "bytes", inuse_space: "bytes" },
    valuesOf: (mib) => [mib * 2 ** 20, Math.round((mib * 2 ** 20) / 10)],
  },
  goroutine: { types: { goroutine: "count" }, valuesOf: (count) => [count] },
};

const source = join(scratch, "main.go");
writeFileSync(join(scratch, "go.mod"), "module shop\n\ngo 1.26\n");
writeFileSync(
  source,
  `package main

func main() { serve() }

func serve() {
	parse()
	render()
}

func parse() {
	scan("<b>bold</b>") // It takes a good many words, and more than fit beside the costs, to reach the end of a long line.
}

func render() { scan("") }

func scan(string) {}
`,
);

/** Each stack is function:line from the root, then milliseconds, and perhaps a route label. */
export const after = write("after.pprof", [
  ["main.main:3 main.serve:6 main.parse:11 main.scan:16", 500, "/cart"],
  ["main.main:3 main.serve:6 main.parse:11", 200, "/cart"],
  ["main.main:3 main.serve:7 main.render:14 main.scan:16", 300, "/home"],
]);

export const before = write("before.pprof", [
  ["main.main:3 main.serve:6 main.parse:11 main.scan:16", 250],
  ["main.main:3 main.serve:6 main.parse:11", 200],
  ["main.main:3 main.serve:7 main.legacy:14", 800],
]);

export const idle = write("idle.pprof", []);

export const MARKUP = [
  "main.</script><script>alert(1)</script>",
  "main.<img src=x onerror=alert(2)>",
  'main."];<!--&amp;\\N',
  "__proto__",
];

export const markup = write("markup.pprof", [[MARKUP.map((name) => `${name}:3`), 100, MARKUP[1]]]);

export const wide = write(
  "wide.pprof",
  Array.from({ length: 3000 }, (_, i) => [`main.main:3 main.f${i}:3`, i + 1]),
);

/** A function that was fixed, below more wrappers and beside more noise than fit on a screen. */
export const [unfixed, fixed] = [900, 100].map((ms) => {
  const wrappers = Array.from({ length: 40 }, (_, i) => `main.wrap${i}:3`).join(" ");
  const noise = Array.from({ length: 130 }, (_, i) => [`${wrappers} main.noise${i}:3`, 20 + ms / 100]);
  return write(`fixed${ms}.pprof`, [[`${wrappers} main.mended:3`, ms], ...noise]);
});

/** As deep as whet reads. */
export const deep = write("deep.pprof", [[[...Array(16_383).fill("main.serve:6"), "main.scan:16"], 100]]);

/** A benchmark whose host allocates most, through Go's own code, and holds a guest that allocates less. */
export const INLINED = `package inlined

import (
	"strings"
	"testing"
)

var (
	text   string
	number *[8]int
)

func guest() { number = new([8]int) }

//go:noinline
func host() {
	text = strings.Repeat("ab", 1000)
	guest()
}

func BenchmarkHost(b *testing.B) {
	for b.Loop() {
		host()
	}
}
`;

function varint(value) {
  return value < 128 ? [value] : [128 + (value % 128), ...varint(Math.floor(value / 128))];
}

/** Encodes protobuf fields, given as [number, value]: a number, or bytes. */
function message(...fields) {
  return fields.flatMap(([id, value]) =>
    typeof value === "number" ? [id << 3, ...varint(value)] : [(id << 3) | 2, ...varint(value.length), ...value],
  );
}

/** Returns a function that numbers what it is given, from `first`, and has them `all` in order. */
function numbering(first) {
  const all = new Map();
  const number = (item) => all.get(item) ?? all.set(item, all.size + first).get(item);
  return Object.assign(number, { all });
}

export function write(name, stacks, more) {
  writeFileSync(join(scratch, name), encode(stacks, "cpu", more));
  return name;
}

/** Returns the fields of pprof's profile.proto. In a frame such as f:3+g:8, g is inlined into f. */
export function encode(stacks, kind = "cpu", { seconds = 0, file = source } = {}) {
  const [text, fn, location] = [numbering(0), numbering(1), numbering(1)];
  text("");
  const type = (name, unit) => [1, message([1, text(name)], [2, text(unit)])];
  const fields = Object.entries(KINDS[kind].types).map(([name, unit]) => type(name, unit));
  for (const [stack, figure, route] of stacks) {
    const frames = (Array.isArray(stack) ? stack : stack.split(" ")).toReversed().map((frame) => [1, location(frame)]);
    const labels = route ? [[3, message([1, text("route")], [2, text(route)])]] : [];
    const values = KINDS[kind].valuesOf(figure);
    fields.push([2, message(...frames, ...values.map((value) => [2, value]), ...labels)]);
  }
  for (const [frame, id] of location.all) {
    const lines = frame.split("+").map((part) => part.match(/(.*):(\d+)$/));
    const inside = lines.toReversed().map(([, name, line]) => [4, message([1, fn(name)], [2, Number(line)])]);
    fields.push([4, message([1, id], ...inside)]);
  }
  for (const [name, id] of fn.all) fields.push([5, message([1, id], [2, text(name)], [4, text(file)])]);
  if (seconds > 0) fields.push([10, seconds * 1e9]);
  for (const string of text.all.keys()) fields.push([6, Buffer.from(string)]);
  return Buffer.from(message(...fields));
}
