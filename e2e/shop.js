// A made-up service with known figures, sent to a server as clients send it.

import assert from "node:assert/strict";
import { encode } from "./fixtures.js";

export const PARSE = "main.main:3 main.serve:6 main.parse:11 main.scan:16";
export const RENDER = "main.main:3 main.serve:7 main.render:14";

export async function upload(url, params, body) {
  const reply = await fetch(`${url}/ingest?${new URLSearchParams(params)}`, { method: "POST", body });
  assert.equal(reply.status, 200, await reply.text());
}

/** Sends some seconds that began some minutes ago. */
export function send(url, { ago, seconds = 10, ...params }, body = encode([[PARSE, 500]])) {
  const from = Math.floor(Date.now() / 1000) - 60 * ago;
  return upload(url, { ...params, from, until: from + seconds }, body);
}

/** Version 2 does five times the work of 1 for three times the CPU, and 3 is worse again. */
const VERSIONS = [
  { version: "1", work: 100, parse: 1500, render: 300, gc: 200, mib: 100 },
  { version: "2", work: 500, parse: 4200, render: 1500, gc: 300, mib: 150 },
  { version: "3", work: 500, parse: 4200, render: 3600, gc: 1200, mib: 400 },
];

/** Each version runs for 18 minutes of the last hour, in two zones. The load in eu is higher. */
export async function sendShop(url) {
  for (let minute = 0; minute < 54; minute++) {
    const { version, work, parse, render, gc, mib } = VERSIONS[Math.floor(minute / 18)];
    const [zone, load] = minute % 2 ? ["eu", 1.1] : ["us", 0.9];
    const loaded = (figure) => Math.round(figure * load);
    const params = {
      name: `shop{version=${version},zone=${zone}}`,
      instance: `${zone}-1`,
      work: loaded(work),
      ago: 55 - minute,
    };
    const cpu = [
      [PARSE, loaded(parse)],
      [RENDER, loaded(render)],
      ["runtime.gcBgMarkWorker:1", loaded(gc)],
    ];
    await Promise.all([send(url, params, encode(cpu)), send(url, params, encode([[RENDER, loaded(mib)]], "heap"))]);
  }
}
