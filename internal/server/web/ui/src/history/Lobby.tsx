// What stands in for the page while there is no service to show.

import { useEffect, useRef } from "preact/hooks";
import { type Refusal, serverAddress } from "../api/client";
import { sentence } from "../model/format";
import { Command } from "../parts/Command";
import { Notice, Pending } from "../parts/Notice";
import { Logo } from "../shell/Logo";
import { useSession } from "../shell/session";
import { useTheme } from "../shell/theme";
import { type Listing, useRefreshAfter, WAITING } from "./archive";
import { ServicePicker } from "./Pickers";

const UNAUTHORIZED = 401;

export function Lobby({ listing, refresh }: { listing?: Listing; refresh(): void }) {
  useTheme();
  useFollowFirstData(listing);
  // To ask again with a wrong token would bring up the browser's prompt again and again.
  useRefreshAfter(listing && listing.failure?.status !== UNAUTHORIZED ? WAITING : 0, listing, refresh);
  return (
    <>
      <header>
        <Logo />
        {listing?.asked && listing.services.length > 0 && <ServicePicker services={listing.services} />}
      </header>
      <main class="lobby">{contentFor(listing)}</main>
    </>
  );
}

/** Who has waited for the first profile wants to see the next ones too. */
function useFollowFirstData(listing?: Listing) {
  const { adjust } = useSession();
  const waited = useRef(false);
  useEffect(() => {
    if (listing?.service && waited.current) adjust({ live: "1" });
    waited.current ||= listing?.services.length === 0 && !listing.failure;
  }, [listing]);
}

function contentFor(listing?: Listing) {
  if (!listing || listing.service) return <Pending what="the services" />;
  if (listing.failure) return <Failure failure={listing.failure} />;
  if (listing.services.length === 0) return <Welcome />;
  return (
    <Notice title="No such service">
      <p>
        Nothing is stored for “{listing.asked}”. Pick another above, or wait: it will show here when it sends a profile.
      </p>
    </Notice>
  );
}

function Failure({ failure: { status, message } }: { failure: Refusal }) {
  if (status === UNAUTHORIZED) {
    return (
      <Notice title="The token is missing or wrong">
        <p>Sign in with any user name, and the server’s read token as the password.</p>
        <button type="button" class="primary" onClick={() => location.reload()}>
          Sign in
        </button>
      </Notice>
    );
  }
  return (
    <Notice title={status === 0 ? "The server does not answer" : "The server can’t read its profiles"}>
      {status !== 0 && <p>{sentence(message)}</p>}
      <Waiting>This page keeps trying, and will come back as it was.</Waiting>
    </Notice>
  );
}

export function Waiting({ children }: { children: string }) {
  return (
    <p class="waiting">
      <span class="pulse" />
      {children}
    </p>
  );
}

function Welcome() {
  const server = serverAddress();
  const ways = [
    {
      title: "Add the agent to a Go service",
      help: "Import github.com/whet/whet/agent, and start it in main.",
      text: `agent.Start(agent.Config{Server: "${server}", Service: "shop"})`,
    },
    {
      title: "Send a file",
      help: "Any pprof profile will do.",
      text: `whet push --server ${server} --service shop cpu.pprof`,
    },
    {
      title: "Scrape net/http/pprof",
      help: "Start this server again, and name the program’s address.",
      text: "whet serve --scrape shop=localhost:6060",
    },
    { title: "Keep your Pyroscope client", help: "Give it this server’s address.", text: `ServerAddress: "${server}"` },
  ];
  return (
    <section class="welcome">
      <h2>No profiles yet</h2>
      <Waiting>Send one in any of these ways, and it will show here by itself.</Waiting>
      {ways.map(({ title, help, text }) => (
        <div key={title}>
          <h3>{title}</h3>
          <p class="muted">{help}</p>
          <Command text={text} />
        </div>
      ))}
      <p class="muted">
        If the server has tokens, a sender needs the one for uploads. The agent and <code>whet push</code> read it from{" "}
        <code>WHET_INGEST_TOKEN</code>.
      </p>
    </section>
  );
}
