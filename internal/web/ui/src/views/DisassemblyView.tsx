import { Fragment } from "preact";
import type { Disassembly, Passage, Routine } from "../api/types";
import { peak } from "../model/table";
import { Notice, Pending } from "../parts/Notice";
import { WithFunctionList } from "./FunctionList";
import { Code, Listing, Row, useListing } from "./Listing";

export function DisassemblyView() {
  return <WithFunctionList>{(name) => <Instructions key={name} name={name} />}</WithFunctionList>;
}

function Instructions({ name }: { name: string }) {
  const { value, error } = useListing<Disassembly>("disasm", name);
  if (!value) return <Pending what="the disassembly" error={error} />;
  if (value.routines.length === 0) {
    return (
      <Notice title="No machine code">
        <p>The profile has no addresses in this function.</p>
      </Notice>
    );
  }
  const all = value.routines.flatMap(({ passages }) => passages?.flatMap((passage) => passage.instructions) ?? []);
  const most = peak(all, "total");
  return (
    <Listing label="Disassembly">
      {value.notes?.map((note) => (
        <p key={note} class="problem">
          {note}
        </p>
      ))}
      {value.routines.map((routine) => (
        <Fragment key={titleOf(routine)}>
          <h3>{titleOf(routine)}</h3>
          {routine.passages?.map((passage) => (
            <FromLine key={passage.instructions[0]?.address} passage={passage} most={most} />
          ))}
        </Fragment>
      ))}
    </Listing>
  );
}

function titleOf({ name, only }: Routine): string {
  return only ? `${name}, as built ${only === "base" ? "before" : "after"}` : name;
}

function FromLine({ passage: { path, line, source, instructions }, most }: { passage: Passage; most: number }) {
  return (
    <>
      <Row most={most} class="origin">
        <Code text={source.trim()} />
        <span class="muted" title={path}>
          {path.split(/[\\/]/).pop()}:{line}
        </span>
      </Row>
      {instructions.map((instruction) => (
        <Row key={instruction.address} cost={instruction} most={most} place={instruction.address} class="instruction">
          <code>{instruction.text}</code>
        </Row>
      ))}
    </>
  );
}
