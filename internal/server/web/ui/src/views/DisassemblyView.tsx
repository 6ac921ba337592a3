import type { ComponentChildren } from "preact";
import type { Disassembly, Instruction, Passage, Routine } from "../api/types";
import { peak } from "../model/table";
import { Command } from "../parts/Command";
import { Notice, Pending } from "../parts/Notice";
import { ProfileContext, useProfile } from "../shell/profile";
import { useSession } from "../shell/session";
import { WithFunctionList } from "./FunctionList";
import { Code, Listing, Row, useListing } from "./Listing";

type Side = Routine["only"];

export function DisassemblyView() {
  return <WithFunctionList>{(name) => <Routines key={name} name={name} />}</WithFunctionList>;
}

function Routines({ name }: { name: string }) {
  const { value, error } = useListing<Disassembly>("disasm", name);
  const { source } = useSession();
  const { describe } = useProfile();
  if (!value) {
    return (
      <Pending what="the disassembly" error={error}>
        {source && <Command text={`whet view --binary PROGRAM ${source}`} />}
      </Pending>
    );
  }
  const { routines, notes } = value;
  if (routines.length === 0) {
    return (
      <Notice title="No machine code">
        <p>The profile has no addresses in this function.</p>
      </Notice>
    );
  }
  // The instructions of two builds don't pair up, so each build is listed by itself.
  const apart = routines.some(({ only }) => only);
  const sidesOf = ({ only }: Routine): Side[] => (apart && !only ? ["base", "head"] : [only]);
  const most = peak(routines.flatMap(instructionsOf), "total");
  const own = routines.flatMap((routine) => instructionsOf(routine).filter((one) => !routine.inlined || one.inlined));
  const ownMost = peak(own, "total");
  const hottest = own.find((one) => peak([one], "total") === ownMost);
  const { short } = describe(name);
  return (
    <OneSide side={apart ? "head" : undefined}>
      <Listing label="Disassembly">
        {notes?.map((note) => (
          <p key={note} class="problem">
            {note}
          </p>
        ))}
        {routines.flatMap((routine) =>
          sidesOf(routine).map((side) => (
            <OneSide key={`${routine.name} ${side}`} side={side}>
              <div>
                <h3>
                  {side && (side === "base" ? "Before: " : "After: ")}
                  {routine.name}
                  {routine.inlined && (
                    <small>{short} is inlined here. Its sampled instructions are marked in blue.</small>
                  )}
                </h3>
                {routine.passages?.map((passage) => (
                  <FromLine key={passage.instructions[0]?.address} passage={passage} {...{ most, hottest, side }} />
                ))}
              </div>
            </OneSide>
          )),
        )}
      </Listing>
    </OneSide>
  );
}

function instructionsOf({ passages }: Routine): Instruction[] {
  return passages?.flatMap(({ instructions }) => instructions) ?? [];
}

/** Shows its children as if only one profile of a comparison were open. */
function OneSide({ side, children }: { side: Side; children: ComponentChildren }) {
  const profile = useProfile();
  const summary = side === "base" ? { ...profile.summary, ...profile.summary.base } : profile.summary;
  const value = side ? { ...profile, summary, compared: false } : profile;
  return <ProfileContext.Provider value={value}>{children}</ProfileContext.Provider>;
}

function FromLine(props: { passage: Passage; most: number; hottest?: Instruction; side: Side }) {
  const { passage, most, hottest, side } = props;
  const { path, line, source, instructions } = passage;
  const costOf = (instruction: Instruction) => (side === "base" ? instruction.base : instruction);
  return (
    <>
      <Row most={most} class="origin">
        <Code text={source.trim()} />
        <span class="muted" title={path}>
          {path.split(/[\\/]/).pop()}:{line}
        </span>
      </Row>
      {instructions.map((one) => (
        <Row
          key={one.address}
          cost={costOf(one)}
          most={most}
          hottest={one === hottest}
          place={one.address}
          class={`instruction ${one.inlined ? "inlined" : ""}`}
        >
          <code>{one.text}</code>
        </Row>
      ))}
    </>
  );
}
