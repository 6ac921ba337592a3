import { useState } from "preact/hooks";
import { forCompiler, hasBase } from "../model/choice";
import { sentence } from "../model/format";
import { Command } from "../parts/Command";
import { Icon } from "../parts/Icon";
import { save } from "../shell/Downloads";
import { useSession } from "../shell/session";
import { useArchive } from "./archive";
import { Panel } from "./Panel";

const USES = {
  "explain --profile": "Find the cause of each hot line",
  "fix --profile": "Try rewrites on those lines",
  top: "List the heaviest functions",
};

export function UseQuery() {
  const { query, source } = useSession();
  const hasCPU = useArchive().service.samples.some(({ name }) => name === "cpu");
  return (
    <Panel id="use" title="Use this query" icon="terminal" shortcut="u">
      {Object.entries(USES).map(([command, title]) => (
        <div key={command}>
          <h3>{title}</h3>
          <Command text={`whet ${command} ${source}`} />
        </div>
      ))}
      <p class="muted">
        Run them in the service’s module, at the version that was profiled. If the server has tokens, set{" "}
        <code>WHET_READ_TOKEN</code>. {hasBase(query) && "They get After, and not Before."}
      </p>
      {hasCPU && <GuidedBuild />}
    </Panel>
  );
}

function GuidedBuild() {
  const { client, query } = useSession();
  const { service } = useArchive();
  const [error, setError] = useState("");
  const download = () =>
    client
      .get("pprof", forCompiler(query, service))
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
