import { useJSON } from "../api/reply";
import type { Cause, Source, SourceLine } from "../api/types";
import { sentence } from "../model/format";
import { peak } from "../model/table";
import { Command } from "../parts/Command";
import { Notice, Pending } from "../parts/Notice";
import { useSession } from "../shell/session";
import { WithFunctionList } from "./FunctionList";
import { Code, Listing, Row, useListing } from "./Listing";

export function SourceView() {
  const { source, explainable } = useSession();
  if (!source) return <SourceWithCauses />;
  // To find causes is to compile the module, which a server does not.
  return (
    <WithFunctionList>
      {(name) => (
        <>
          <FunctionSource key={name} name={name} />
          {explainable && (
            <div class="status actions">
              For causes and advice, run this in the module:
              <Command text={`whet explain --profile ${source}`} />
            </div>
          )}
        </>
      )}
    </WithFunctionList>
  );
}

function SourceWithCauses() {
  const { client, query } = useSession();
  const { value, error } = useJSON<{ causes: Cause[] }>(client, "causes", query);
  const status = error === undefined ? "Compiling the module, to find causes…" : `No causes: ${error}`;
  return (
    <WithFunctionList>
      {(name) => (
        <>
          <FunctionSource key={name} name={name} causes={value?.causes.filter((cause) => cause.function === name)} />
          {!value && (
            <p class={`status clip ${error === undefined ? "loading" : ""}`} title={status}>
              {status}
            </p>
          )}
        </>
      )}
    </WithFunctionList>
  );
}

function FunctionSource({ name, causes }: { name: string; causes?: Cause[] }) {
  const { value, error } = useListing<Source>("source", name);
  if (!value) return <Pending what="the source" error={error} />;
  if (value.listings.length === 0) return <Notice title="No source lines" />;
  const all = value.listings.flatMap(({ lines }) => lines ?? []);
  const most = peak(all, "total");
  const causeOf = ({ line, change }: SourceLine) =>
    change !== "removed" && causes?.find((cause) => cause.line === line);
  return (
    <Listing label="Source">
      {value.listings.map(({ path, note, lines }) => (
        <div key={path}>
          <h3>{path}</h3>
          {note && <p class="problem">{note}</p>}
          {lines?.map((line) => (
            <Line key={`${line.line} ${line.change}`} line={line} most={most} cause={causeOf(line) || undefined} />
          ))}
        </div>
      ))}
    </Listing>
  );
}

function Line({ line, most, cause }: { line: SourceLine; most: number; cause?: Cause }) {
  return (
    <>
      <Row cost={line} most={most} place={line.line} class={line.change}>
        <Code text={line.text} />
      </Row>
      {cause && (
        <Row most={most}>
          <Remark {...cause} />
        </Row>
      )}
    </>
  );
}

function Remark({ cause, advice, rule }: Cause) {
  return (
    <aside class="remark">
      <b>{sentence(cause)}</b> {sentence(advice)}{" "}
      {rule && (
        <span class="muted">
          <code>whet fix</code> can try <code>{rule}</code> here.
        </span>
      )}
    </aside>
  );
}
