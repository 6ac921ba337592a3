// The commands and the file that a query is good for.

import { useState } from "preact/hooks";
import { pageAddress, serverAddress } from "../api/client";
import { wholeOf } from "../api/history";
import { useJSON, useOutcome } from "../api/reply";
import type { Summary } from "../api/types";
import { asBase, forCompiler, hasBase, headOf, pinned, quoted, sampleOf } from "../model/choice";
import { sentence } from "../model/format";
import { Command } from "../parts/Command";
import { Icon } from "../parts/Icon";
import { save } from "../shell/Downloads";
import { useSession } from "../shell/session";
import { useArchive } from "./archive";
import { Panel } from "./Panel";

export function UseQuery() {
  return (
    <Panel id="use" title="Use this query" icon="terminal" shortcut="u">
      <Uses />
    </Panel>
  );
}

function Uses() {
  const { client, query } = useSession();
  const { value: summary, error } = useJSON<Summary>(client, "summary", query);
  const cpu = forCompiler(query, useArchive().service);
  const guide = useOutcome(client, String(cpu), async (signal) => Boolean((await wholeOf(client, cpu, signal))?.total));
  if (error) return <p role="status">There is nothing to use. {sentence(error)}</p>;
  if (!summary || (guide.value ?? guide.error) === undefined) return <p class="muted">Loading…</p>;
  return (
    <>
      {summary.kept > 0 ? (
        <Commands compares={Boolean(summary.base?.kept)} />
      ) : (
        <p role="status">This choice has no {summary.sample} for a command to show.</p>
      )}
      {guide.value && <GuidedBuild params={cpu} />}
    </>
  );
}

/** A command refuses a side with no cost, so there is a comparison only if the base has some. */
function Commands({ compares }: { compares: boolean }) {
  const { query, source, explainable } = useSession();
  const { service, now } = useArchive();
  const base = quoted(pageAddress(), headOf(asBase(pinned(query, service, now))));
  const scaling = query.has("normalize") ? ` --normalize ${query.get("normalize")}` : ""; // The server took it, so it is a plain word.
  const uses = {
    ...(explainable && {
      "Find the cause of each hot line": `whet explain --profile ${source}`,
      "Try rewrites on those lines": `whet fix --profile ${source}`,
    }),
    ...(compares && { "List what changed": `whet top${scaling} --base ${base} ${source}` }),
    ...(!compares && { "List the heaviest functions": `whet top ${source}` }),
  };
  const remarks = [
    explainable
      ? "Run explain and fix in the service’s module, at the version that was profiled."
      : `There is no explain or fix for ${sampleOf(query, service).name}: they need CPU, allocations or waiting.`,
    hasBase(query) && "A command with one URL gets After.",
    "The range is fixed to what the page shows now.",
  ];
  return (
    <>
      {Object.entries(uses).map(([title, command]) => (
        <div key={title}>
          <h3>{title}</h3>
          <Command text={command} />
        </div>
      ))}
      <p class="muted">
        {remarks.filter(Boolean).join(" ")} If the server has tokens, set <code>WHET_READ_TOKEN</code>, and{" "}
        <code>WHET_SERVER</code> to <code>{serverAddress()}</code>.
      </p>
    </>
  );
}

function GuidedBuild({ params }: { params: URLSearchParams }) {
  const { client } = useSession();
  const [error, setError] = useState("");
  const download = () =>
    client
      .get("pprof", params)
      .then((reply) => save(reply, "default.pgo"))
      .catch((error: Error) => setError(error.message));
  return (
    <div>
      <h3>Let the compiler optimise for this load</h3>
      <div class="actions">
        <button type="button" onClick={download}>
          <Icon name="download" />
          default.pgo
        </button>
        <span class="muted">
          The CPU profiles, unfiltered. Save it beside package main, where <code>go build</code> finds it.
        </span>
      </div>
      {error && <p role="alert">{sentence(error)}</p>}
    </div>
  );
}
