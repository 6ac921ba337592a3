import type { Client } from "../api/client";
import type { Summary } from "../api/types";
import { Page } from "./Page";
import { SamplePicker, ScalingPicker, SubjectPicker } from "./pickers";
import { SessionContext, useNewSession } from "./session";
import { VIEWS } from "./views";

/** The page of `whet view`. */
export function App({ client }: { client: Client }) {
  return (
    <SessionContext.Provider value={useNewSession(client)}>
      <Page views={VIEWS} Pickers={Pickers} />
    </SessionContext.Provider>
  );
}

function Pickers({ summary }: { summary?: Summary }) {
  return (
    <>
      <SubjectPicker summary={summary} />
      {summary && <SamplePicker summary={summary} />}
      {summary?.base && <ScalingPicker summary={summary} />}
      <span class="spacer" />
    </>
  );
}
