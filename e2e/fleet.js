// A seeded history of a small fleet, and the answer to any query of it, worked out as the manual says.

import { encode } from "./fixtures.js";
import { upload } from "./shop.js";

export const MINUTE = 60_000;
export const LONG_VERSION = "v0.0.0-20300101120000-abcdef123456";

/** It has a rollback, and a version that serves no requests. Each runs for 18 minutes. */
const RELEASES = ["1", "2", "1", LONG_VERSION, "idle", "5"];

const STACKS = [
  ["main.main:3 main.serve:6 main.parse:11 main.scan:16", "/cart"],
  ["main.main:3 main.serve:6 main.parse:11", "/cart"],
  ["main.main:3 main.serve:7 main.render:14 main.scan:16", "/home"],
  ["runtime.gcBgMarkWorker:1"],
];

/** What each sample type makes of a stack's figure, as `encode` does. */
export const SAMPLES = {
  cpu: { kind: "cpu", unit: "nanoseconds", of: (ms) => ms * 1e6 },
  samples: { kind: "cpu", unit: "count", of: (ms) => Math.ceil(ms / 10) },
  alloc_space: { kind: "heap", unit: "bytes", of: (mib) => mib * 2 ** 20 },
  inuse_space: { kind: "heap", unit: "bytes", of: (mib) => Math.round((mib * 2 ** 20) / 10), gauge: true },
  goroutine: { kind: "goroutine", unit: "count", of: (count) => count, gauge: true },
};

/** Every third minute each instance sends each kind, at its own second, and for its own length. */
export function plant(random) {
  const start = (Math.floor(Date.now() / MINUTE) - 110) * MINUTE;
  const between = (least, most) => least + Math.floor(random() * (most - least));
  const profiles = [];
  for (let minute = 0; minute < 18 * RELEASES.length; minute += 3) {
    const release = Math.floor(minute / 18);
    const version = RELEASES[release];
    for (const [i, instance] of ["eu-1", "eu-2", release < 3 ? "us-1" : "us-2"].entries()) {
      const [seconds, work] = [[10, 30, 5][i], version === "idle" ? 0 : between(100, 900)];
      const origin = { version, instance, zone: instance.slice(0, 2), seconds, work };
      for (const kind of ["cpu", "heap", "goroutine"]) {
        const stacks = STACKS.map(([stack, route]) => [stack, between(20, 900) * (1 + (release % 3)), route]);
        profiles.push({ ...origin, kind, stacks, start: start + minute * MINUTE + (5 + 20 * i) * 1000 });
      }
    }
  }
  return profiles;
}

/** Sends them in order, which settles ties, and notes the ids that the server gave them. */
export async function sendFleet(url, profiles) {
  for (const { version, zone, instance, work, start, seconds, kind, stacks } of profiles) {
    const params = { name: `fleet{version=${version},zone=${zone}}`, instance, work };
    await upload(url, { ...params, from: start, until: start + 1000 * seconds }, encode(stacks, kind));
  }
  for (const [sample, { kind }] of Object.entries(SAMPLES)) {
    const listed = await (await fetch(`${url}/api/v1/profiles?service=fleet&sample=${sample}&limit=5000`)).json();
    for (const { id, start } of listed.profiles) {
      const profile = profiles.find((one) => one.kind === kind && one.start === Date.parse(start));
      profile.ids = [...(profile.ids ?? []), id];
    }
  }
}

/** Returns the question that a URL asks, or with "base_", that it asks of the base. Its times must be absolute. */
export function questionOf(params, prefix = "") {
  const read = (key) => params.get(prefix + key) || params.get(key) || undefined;
  return {
    sample: params.get("sample") ?? "cpu",
    mode: params.get("mode"),
    version: read("version"),
    zone: read("with")?.replace("zone=", ""),
    instance: read("instance"),
    from: Date.parse(read("from")) || 0,
    to: Date.parse(read("to")) || Number.POSITIVE_INFINITY,
    heaviest: Number(read("heaviest") ?? 100),
    profile: Number(params.get(`${prefix}profile`)),
    filters: Object.fromEntries(["focus", "ignore", "hide", "label"].map((key) => [key, params.get(key)])),
  };
}

export const sum = (all, of) => all.reduce((total, one) => total + of(one), 0);

/** Returns a profile's cost under the question's filters: all of it, or the self or total of `fn`. */
export function costOf(profile, { sample, filters = {}, fn, measure }) {
  return sum(profile.stacks, ([stack, figure, route]) => {
    const frames = stack.split(" ").map((frame) => frame.split(":")[0]);
    const has = (text) => frames.some((name) => name.includes(text));
    const { focus, ignore, hide, label } = filters;
    const isKept = (!focus || has(focus)) && !(ignore && has(ignore)) && (!label || label === `route=${route}`);
    const shown = frames.filter((name) => !(hide && name.includes(hide)));
    const counts = !fn || (measure === "self" ? shown.at(-1) === fn : shown.includes(fn));
    return isKept && counts ? SAMPLES[sample].of(figure) : 0;
  });
}

/** Returns the profiles with the heaviest first, by their rate, their level or the cost of a request. */
export function byWeight(profiles, question) {
  const divisor = (one) => (question.mode === "request" ? Math.max(one.work, 1) : one.seconds);
  const weight = (one) => costOf(one, question) / (SAMPLES[question.sample].gauge ? 1 : divisor(one));
  return profiles.toSorted((a, b) => weight(b) - weight(a) || b.start - a.start);
}

function atAnyTime(profiles, question) {
  const fits = (one) => ["version", "zone", "instance"].every((key) => !question[key] || question[key] === one[key]);
  return profiles.filter((one) => one.kind === SAMPLES[question.sample].kind && fits(one));
}

export function chosenBy(profiles, question) {
  const all = atAnyTime(profiles, question);
  if (question.profile) return all.filter(({ ids }) => ids.includes(question.profile));
  const inRange = all.filter(({ start }) => start >= question.from && start < question.to);
  return byWeight(inRange, { ...question, mode: "rate", filters: {}, fn: "" }).slice(
    0,
    Math.ceil((inRange.length * question.heaviest) / 100),
  );
}

/** Returns the figure for some of the chosen profiles, by default all, or undefined if there is none. */
export function answer(profiles, question, chosen = chosenBy(profiles, question)) {
  const [seconds, requests] = [sum(chosen, (one) => one.seconds), sum(chosen, (one) => one.work)];
  let counted = chosen;
  let divisor = { sum: 1, mean: chosen.length, rate: seconds, request: requests }[question.mode];
  if (SAMPLES[question.sample].gauge && question.mode === "sum") {
    // A range that cuts a minute still has the whole fleet of that minute.
    const minuteOf = ({ start }) => Math.floor(start / MINUTE);
    const minutes = new Set(chosen.map(minuteOf));
    const isWhole = !question.profile && question.heaviest === 100;
    if (isWhole) counted = atAnyTime(profiles, question).filter((one) => minutes.has(minuteOf(one)));
    divisor = minutes.size;
  }
  if (chosen.length === 0 || divisor === 0) return undefined;
  return { value: sum(counted, (one) => costOf(one, question)) / divisor, profiles: chosen.length, seconds, requests };
}

/** Returns the answers for each step that has one, in order. */
export function answersOverTime(profiles, question, step) {
  const chosen = chosenBy(profiles, question);
  const stepOf = ({ start }) => start - (start % step);
  return [...new Set(chosen.map(stepOf))]
    .sort((a, b) => a - b)
    .map((start) => ({
      start,
      ...answer(
        profiles,
        question,
        chosen.filter((one) => stepOf(one) === start),
      ),
    }))
    .filter(({ value }) => value !== undefined);
}

export function replacedBy(version) {
  return RELEASES[RELEASES.indexOf(version) - 1];
}

/** The one that was first seen last is first. */
export const VERSIONS = [...new Set(RELEASES)].reverse();
